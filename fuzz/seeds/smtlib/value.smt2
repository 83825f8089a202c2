(store ((as const (Array Int Real)) (/ 1.0 3.0)) (- 1) 2.5)
