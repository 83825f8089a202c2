; The facts of the thesis's Listings 2 and 3, in the spelling that Silicon had in 2017.
; Each check denies one, so each is unsat.
(declare-const r $Seq<Int>)
(assert ($Seq.equal r ($Seq.range 0 3)))
(push) (assert (not (= ($Seq.length r) 3))) (check-sat) (pop)
(push) (assert (not (= ($Seq.index r 0) 0))) (check-sat) (pop)
(push) (assert (not ($Seq.equal ($Seq.append r $Seq.empty<Int>) r))) (check-sat) (pop)
(push) (assert (not ($Seq.contains r 1))) (check-sat) (pop)
(push) (assert (not ($Seq.equal ($Seq.take r 3) r))) (check-sat) (pop)
(push) (assert (not ($Seq.equal ($Seq.drop r 2) ($Seq.singleton 2)))) (check-sat) (pop)
(push) (assert (not ($Seq.equal ($Seq.update r 1 1) r))) (check-sat) (pop)
