//! Random terms over datatypes, strings and sequences, as SMT-LIB text.

use fastrand::Rng;

pub const STRUCTURES: &str = "
(declare-datatypes ((List 1)) ((par (T) ((nil) (cons (head T) (tail (List T)))))))
(declare-datatypes ((Tree 0) (Colour 0))
  (((leaf) (node (colour Colour) (label String) (children (Seq Tree)))) ((red) (green))))
(declare-const n Int) (declare-const w String) (declare-const s (Seq Int))
(declare-const l (List Int)) (declare-const t Tree)
";

/// For each sort's letter: its leaves, and its applications with `$` and a letter for each operand.
#[rustfmt::skip]
const GRAMMAR: &[(char, &[&str], &[&str])] = &[
    ('B', &["true", "false"], &[
        "(not $B)", "(and $B $B)", "(or $B $B)", "(< $I $I)", "(= $W $W)", "(= $S $S)", "(= $L $L)",
        "(= $T $T)", "(distinct $C $C)", "(str.< $W $W)", "(str.<= $W $W)", "(str.contains $W $W)",
        "(str.prefixof $W $W)", "(str.suffixof $W $W)", "(str.is_digit $W)", "(seq.contains $S $S)",
        "(seq.prefixof $S $S)", "(seq.suffixof $S $S)", "((_ is cons) $L)", "((_ is leaf) $T)",
        "(str.in_re $W $R)", "(str.in_re $W $R)",
    ]),
    ('I', &["n", "0", "1", "2", "(- 1)", "97"], &[
        "(+ $I $I)", "(str.len $W)", "(str.indexof $W $W $I)", "(str.to_int $W)", "(str.to_code $W)",
        "(seq.len $S)", "(seq.indexof $S $S $I)", "(seq.nth $S $I)", "(head $L)",
        "(match $L ((nil $I) ((cons n rest) (+ n $I))))", "(seq.len (children $T))",
    ]),
    ('W', &["w", "\"\"", "\"a\"", "\"ab\"", "\"07\"", "\"\"\"\\u{5c}u{e9}\\u{e9}\""], &[
        "(str.++ $W $W)", "(str.at $W $I)", "(str.substr $W $I $I)", "(str.replace $W $W $W)",
        "(str.replace_all $W $W $W)", "(str.from_int $I)", "(str.from_code $I)", "(label $T)",
        "(ite $B $W $W)",
    ]),
    ('R', &["re.none", "re.all", "re.allchar", "(re.range \"0\" \"a\")", "(str.to_re \"a\")"], &[
        "(str.to_re $W)", "(re.++ $R $R)", "(re.union $R $R)", "(re.inter $R $R)", "(re.diff $R $R)",
        "(re.comp $R)", "(re.* $R)", "(re.+ $R)", "(re.opt $R)", "((_ re.loop 1 2) $R)",
        "((_ re.loop 0 0) $R)", "((_ re.loop 2 0) $R)", "((_ re.^ 2) $R)", "(re.range $W $W)",
    ]),
    ('S', &["s", "(as seq.empty (Seq Int))", "(seq.++ (seq.unit 0) (seq.unit 1))"], &[
        "(seq.unit $I)", "(seq.++ $S $S $S)", "(seq.at $S $I)", "(seq.extract $S $I $I)",
        "(seq.replace $S $S $S)",
    ]),
    ('L', &["l", "(as nil (List Int))"], &["(cons $I $L)", "(tail $L)"]),
    ('T', &["t", "leaf"], &[
        "(node $C $W (as seq.empty (Seq Tree)))", "(node $C $W (seq.unit $T))",
        "(match $T ((leaf $T) (other other)))",
    ]),
    ('C', &["red", "green"], &["(colour $T)"]),
];

/// A formula over [`STRUCTURES`].
pub fn structured_formula(seed: u64, depth: u32) -> String {
    term('B', depth, &mut Rng::with_seed(seed))
}

fn term(sort: char, depth: u32, rng: &mut Rng) -> String {
    let &(_, leaves, applications) = GRAMMAR.iter().find(|it| it.0 == sort).expect("a sort");
    let forms = if depth == 0 || sort != 'B' && rng.u8(..3) == 0 { leaves } else { applications };
    let mut parts = forms[rng.usize(..forms.len())].split('$');
    let start = parts.next().unwrap_or_default().to_string();
    parts.fold(start, |text, part| {
        text + &term(part.as_bytes()[0].into(), depth - 1, rng) + &part[1..]
    })
}
