//! The forms that random programs are made of. In each, a capital stands for an operand of the type
//! with that letter, and `_` for one of the form's own type.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Bool,
    Int,
    Color,
    Unsigned,
    Signed,
    Maybe,
    Real,
    Pair,
    Row,
    Token,
    Set,
    Map,
    /// An array whose size is left open.
    Long,
}
use Type::*;

#[rustfmt::skip]
pub(super) const LETTERS: [(char, Type); 13] = [
    ('B', Bool), ('I', Int), ('C', Color), ('U', Unsigned), ('W', Signed), ('O', Maybe), ('R', Real), ('P', Pair),
    ('A', Row), ('T', Token), ('S', Set), ('M', Map), ('L', Long),
];

pub(super) const DECLARATIONS: &str = "\
type color = enum { red, green, blue };
type pair = struct { n: int; b: bool };
type digit = subtype { d: int | 0 <= d and d <= 3 };
type token;
datatype maybe<t> = nothing | just(it: t);
function pick<t>(c: bool; a, b: t) returns (r: t); let r = when c then a else b; tel
function imported guess(x: int) returns (y: bool); con guarantee x = 0 => y; noc
node imported coin() returns (y: bool);
function rec sum(x: int) returns (y: int); con decreases x; noc let y = when x <= 0 then 0 else x + sum(x - 1); tel
";

pub(super) const OF_ANY_TYPE: [&str; 7] = [
    "(if B then _ else _)",
    "(if B then _ else _)",
    "(_ -> _)",
    "(_ -> _)",
    "(when B then _ else _)",
    "pick(B, _, _)",
    "(match O with | just(v): _ | nothing: _ end)",
];

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            Int => "int",
            Color => "color",
            Unsigned => "uint<2>",
            Signed => "sint<2>",
            Maybe => "maybe<bool>",
            Real => "real",
            Pair => "pair",
            Row => "int^2",
            Token => "token",
            Set => "set<int>",
            Map => "map<maybe<bool>, color>",
            Long => "int^size",
        }
    }

    pub fn values(self) -> &'static [&'static str] {
        match self {
            Bool => &["true", "false"],
            Int => &["0", "1", "3", "known"],
            Color => &["red", "green", "blue"],
            Unsigned => &["(uint@<2> 1)", "(uint@<2> 3)"],
            Signed => &["(sint@<2> 1)", "(sint@<2> -2)"],
            Maybe => &["nothing@<bool>", "just(true)"],
            Real => &["0.0", "1.5", "(-0.25)"],
            Pair => &["pair { n = 1; b = true }"],
            Row => &["[0, 2]"],
            Token => &["mark"],
            Set => &["{}@<int>", "{0, 2}"],
            Map => &["map[]@<maybe<bool>, color>", "map[just(true) := blue]"],
            Long => &["(1^size)"],
        }
    }

    /// Those that keep a program finite, and the others.
    #[rustfmt::skip]
    pub fn patterns(self) -> [&'static [&'static str]; 2] {
        match self {
            Bool => [
                &[
                    "(not B)", "(B and B)", "(B or B)", "(B => B)", "(B xor B)", "(I < I)", "(I <= I)", "(I = I)",
                    "(C <> C)", "(B and then B)", "(B or else B)", "(B ==> B)", "#(B, B, B)", "(U < U)", "(W >= W)",
                    "(O = O)", "just?(O)", "(match O with | just(v): v | other: B end)", "coin()",
                    "(forall (c: color) c = C or B)", "(exists (i: digit) i > I and i < I)",
                ],
                &[
                    "(R > R)", "(R >= R)", "(P = P)", "(A <> A)", "(P).b", "((I, B) = (I, B))", "('(I, B))[1]",
                    "(T = T)", "(O).it", "guess(I)", "(I in S)", "(I in S)", "(O in M)", "(S = S)", "(M <> M)", "(L = L)",
                    "(forall (i: int) i in S => i < I)", "(exists (t: token) t <> T)",
                    "(forall (i: int | 0 <= i and i < size) (L)[i] <= pick(B, i, I))",
                    "(forall (i: subrange [0, 2] of int) (A)[i] >= I)", "(exists (o: maybe<bool>) o in M and o <> O)",
                ],
            ],
            Int => [
                &["((I + 1) mod 4)", "((I - I) mod 4)", "(I div 2)", "(int U)", "(I: digit)", "any { v: digit | v <> I }"],
                &[
                    "(I + I)", "(-I)", "(3 * I)", "(I div I)", "(I mod I)", "floor(R)", "(P).n", "(A)[0 + I]", "(A)[1]",
                    "(int W)", "(L)[I]", "(L)[size - 1]", "(L | A)[size]", "(L)[1 .. size - 1][0]", "sum(I mod 3)",
                    "choose { v: int | v > known }",
                ],
            ],
            Color => [&["(if B then C else C)"], &["(M)[O]"]],
            Unsigned => [
                &[
                    "(U + U)", "(U * U)", "(U div U)", "(U mod U)", "(U && U)", "(U || U)", "(!U)", "(U lsh U)",
                    "(U rsh U)", "(U ++ U)[2:1]", "(uint@<2> I)", "(uint@<2> (uint@<5> U))",
                ],
                &[],
            ],
            Signed => [&["(W - W)", "(-W)", "(W div W)", "(W mod W)", "(W rsh U)", "(sint@<4> W)[3:2]", "(sint@<2> I)"], &[]],
            Maybe => [&["just(B)"], &["any@<maybe<bool>>"]],
            Real => [&[], &["(R + R)", "(R - R)", "(R * 0.5)", "(R / R)", "real(I)"]],
            Pair => [&[], &["pair { b = B; n = I }", "(P){n := I}", "(P)[b := B]", "(P with .n = I)"]],
            Row => [&[], &["[I, I]", "((I)^2)", "(A)[0 + I := I]", "(A)[1 := I]", "(A | A)[1 .. 2]", "(A)[1 .. 0]"]],
            Token => [&[], &["any@<token>"]],
            Set => [&[], &["{I, I}", "(S + {I})", "(S + S)", "(S * S)", "(S - S)"]],
            Map => [&[], &["(M)[O := C]", "map[O := C; O := C]", "(M - {O})"]],
            Long => [&[], &["((I)^size)", "(L)[I := I]"]],
        }
    }
}
