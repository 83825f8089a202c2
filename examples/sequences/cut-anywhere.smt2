; The question of the thesis's Listing 6: do the two sides of a cut make up the whole?
; They do at every position, because dropping a negative count keeps everything.
; A drop that is a bare seq.extract loses the whole sequence there.
(declare-const whole (Seq Int))
(declare-const cut Int)
(assert (Seq_equal whole (Seq_build (Seq_build (Seq_singleton 1) 2) 3)))
(assert (not (Seq_equal (Seq_append (Seq_take whole cut) (Seq_drop whole cut)) whole)))
(check-sat)
