//! Helper functions, and the ways to call them.

use super::generator::Generator;
use super::places::Life;
use super::types::Type;

/// All helpers have the same, so that any can stand in a table.
#[derive(Clone)]
pub struct Signature {
    result: Type,
    /// The first parameter points to `reach` of these, which may belong to a block of the caller.
    target: Type,
    reach: usize,
    copied: Type,
}

impl Signature {
    fn declare(&self, name: &str) -> String {
        let (pointer, copied) = (self.target.pointer().declare("p"), self.copied.declare("v"));
        self.result.declare(&format!("{name}({pointer}, {copied}, unsigned depth)"))
    }
}

impl Generator {
    pub fn define_helpers(&mut self) {
        let Type::Pointer(target, reach) = self.pointer_type() else { unreachable!() };
        let [result, copied] = [(); 2].map(|()| self.value_type());
        let signature = Signature { result, target: (*target).clone(), reach, copied };
        for _ in 0..self.rng.u8(..3) {
            self.helper(&signature);
        }
        self.signature = Some(signature);
    }

    fn helper(&mut self, signature: &Signature) {
        let (name, globals) = (self.name("top_f"), self.roots.len());
        emit!(self, "{} {{", signature.declare(&name));
        self.counters.push("depth".into());
        self.add("v".into(), signature.copied.clone());
        self.add("p".into(), signature.target.view(signature.reach));
        if self.one_in(4) {
            self.static_local();
        }
        self.statement();
        if self.rng.bool() {
            let ty = signature.target.array(signature.reach);
            emit!(self, "{} = {};", ty.declare("own"), self.initialiser(&ty));
            let (pointer, copied) =
                (self.pick(&["own", "depth & 1 ? own : p"]), self.value(&signature.copied));
            emit!(self, "if (depth > 0) {name}({pointer}, {copied}, depth - 1);");
            self.add("own".into(), ty);
        }
        self.assign();
        let locals = self.roots[globals..].to_vec();
        self.gather(&locals);
        emit!(self, "return {};\n}}", self.value(&signature.result));
        self.roots.truncate(globals);
        self.counters.pop();
        self.definitions += &std::mem::take(&mut self.text);
        self.helpers.push(name);
    }

    /// Declares a variable for the result, since a call may change what any other lvalue means.
    pub fn call(&mut self) {
        let Some(signature) = self.signature.clone() else { return };
        let helpers = self.helpers.clone();
        let [first, second] = [(); 2].map(|()| self.pick(&helpers));
        let chosen = format!("({} ? {first} : {second})", self.condition());
        let opening = match self.rng.u8(..5) {
            0 => format!("{chosen}("),
            1 => {
                let table = self.name("top_table");
                let declared = signature.declare(&format!("(*{table}[2])"));
                self.define(format!("{declared} = {{{first}, &{second}}};"));
                format!("{table}[{}](", self.index(2))
            }
            2 => {
                let (apply, callback) = (self.name("top_apply"), signature.declare("(*callback)"));
                let head = signature.declare(&apply).replacen(
                    &format!("{apply}("),
                    &format!("{apply}({callback}, "),
                    1,
                );
                self.define(format!("{head} {{ return callback(p, v, depth); }}"));
                format!("{apply}({chosen}, ")
            }
            _ => format!("{first}("),
        };
        let pointer = self.address(&signature.target, signature.reach, Life::Block);
        let (name, copied, depth) = (self.name("r"), self.value(&signature.copied), self.index(3));
        emit!(
            self,
            "{} = {opening}{pointer}, {copied}, {depth});",
            signature.result.declare(&name)
        );
        self.add(name, signature.result);
    }

    /// Passes integers and pointers to a new variadic function, which writes through the pointers.
    pub fn variadic(&mut self) {
        let ty = self.place(|place| place.ty.is_integer() && place.is_addressable()).ty;
        let (name, wide) = (self.name("top_spread"), self.pick(&["int", "unsigned", "long long"]));
        let pointer = ty.pointer();
        self.define(format!(
            "void {name}(int count, ...) {{\nva_list rest;\nva_start(rest, count);\n\
             while (count--) {{\n{} = va_arg(rest, {});\n*p ^= va_arg(rest, {wide});\n}}\nva_end(rest);\n}}",
            pointer.declare("p"),
            pointer.name(),
        ));
        let mut arguments = Vec::new();
        for _ in 0..self.rng.u8(1..4) {
            arguments.push(format!(
                "{}, ({wide}){}",
                self.address(&ty, 1, Life::Block),
                self.expression(0)
            ));
        }
        emit!(self, "{name}({}, {});", arguments.len(), arguments.join(", "));
    }
}
