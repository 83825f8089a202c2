//! Declarations, each of which adds initialised objects, or new ways to old ones, to the pool.

use super::generator::{Feature, Generator, Step};
use super::places::{Life, Place};
use super::types::Type;

pub const DECLARATIONS: &[Step] = &[
    Generator::local,
    Generator::local,
    Generator::static_local,
    Generator::literal,
    Generator::variable_array,
    Generator::heap,
    Generator::heap,
    Generator::grown,
    Generator::flexible,
    Generator::list,
    Generator::alias,
    Generator::byte_alias,
    Generator::union_alias,
    Generator::container,
    Generator::string,
];

impl Generator {
    pub fn add(&mut self, text: String, ty: Type) {
        self.roots.push(Place::new(text, ty, self.life));
    }

    /// Adds a local name for what exists already.
    pub fn add_alias(&mut self, text: String, ty: Type, life: Life) {
        self.roots.push(Place::new(
            text,
            ty,
            if life == Life::Global { Life::Lasting } else { life },
        ));
    }

    pub fn local(&mut self) {
        let (name, ty) = (self.name("v"), self.object_type());
        let copied = ty.is_value() && self.rng.bool();
        let value = if copied { self.value(&ty) } else { self.initialiser(&ty) };
        emit!(self, "{} = {value};", ty.declare(&name));
        self.add(name, ty);
    }

    pub fn static_local(&mut self) {
        let (name, ty) = (self.name("v"), self.object_type());
        self.constant = true;
        emit!(self, "static {} = {};", ty.declare(&name), self.initialiser(&ty));
        self.constant = false;
        self.roots.push(Place::new(name, ty, Life::Lasting));
    }

    fn literal(&mut self) {
        let (name, ty) = (self.name("p"), self.object_type());
        let value = self.initialiser(&ty);
        let value = if value.starts_with('{') { value } else { format!("{{{value}}}") };
        emit!(self, "{} = &({}){value};", ty.pointer().declare(&name), ty.name());
        self.add(format!("(*{name})"), ty);
    }

    /// Declares a variable that is `least` or one more.
    pub fn length(&mut self, least: usize) -> String {
        let name = self.name("n");
        emit!(self, "unsigned {name} = {least} + !{};", self.condition());
        name
    }

    pub fn fill(&mut self, array: &str, ty: &Type, from: &str, to: &str) {
        self.counters.push("i".into());
        emit!(self, "for (unsigned i = {from}; i < {to}; i++) {array}[i] = {};", self.value(ty));
        self.counters.pop();
    }

    fn variable_array(&mut self) {
        let (name, ty, length) = (self.name("v"), self.value_type(), self.length(2));
        if self.rng.bool() {
            emit!(self, "{};", ty.declare(&format!("{name}[{length}]")));
            self.fill(&name, &ty, "0", &format!("sizeof {name} / sizeof *{name}"));
            self.add(format!("{name}[{length} - 1]"), ty.clone());
            return self.add(name, ty.view(2));
        }
        let rows = self.length(1);
        emit!(self, "{};", ty.declare(&format!("{name}[{rows}][{length}]")));
        emit!(self, "for (unsigned row = 0; row < {rows}; row++)");
        self.fill(&format!("{name}[row]"), &ty, "0", &length);
        self.add(format!("{name}[{rows} - 1][{length} - 1]"), ty.clone());
        self.add(format!("{name}[top_sum % {rows}]"), ty.view(2));
    }

    fn heap(&mut self) {
        let (name, ty, count) = (self.name("h"), self.value_type(), self.rng.usize(1..4));
        let pointer = ty.pointer().declare(&name);
        if !ty.holds_pointer() && self.one_in(3) {
            emit!(self, "{pointer} = calloc({count}, sizeof *{name});");
        } else {
            let allocator = if self.one_in(3) { self.allocator() } else { "malloc".into() };
            emit!(self, "{pointer} = {allocator}({count} * sizeof *{name});");
            self.fill(&name, &ty, "0", &count.to_string());
        }
        self.releases.push(format!("free({name});"));
        self.add(name, ty.view(count));
    }

    /// A wrapper, so that one call of `malloc` makes objects of several types.
    fn allocator(&mut self) -> String {
        let name = "top_allocate";
        if !self.definitions.contains(name) {
            self.define(format!("void *{name}(size_t size) {{ return malloc(size); }}"));
        }
        name.into()
    }

    fn grown(&mut self) {
        let (name, ty) = (self.name("h"), self.value_type());
        emit!(self, "{} = malloc(2 * sizeof *{name});", ty.pointer().declare(&name));
        self.fill(&name, &ty, "0", "2");
        self.roots.push(Place::new(name.clone(), ty.view(2), Life::Block));
        self.assign();
        self.roots.pop();
        let least = self.rng.usize(1..4);
        let length = self.length(least);
        emit!(self, "{name} = realloc({name}, {length} * sizeof *{name});");
        self.fill(&name, &ty, "2", &length);
        self.releases.push(format!("free({name});"));
        self.add(name, ty.view(least));
    }

    fn flexible(&mut self) {
        let (tag, name) = (self.name("top_s"), self.name("h"));
        let [head, item] = [(); 2].map(|()| self.value_type());
        self.define(format!(
            "struct {tag} {{ {}; {}; }};",
            head.declare("head"),
            item.declare("items[]")
        ));
        let length = self.length(2);
        emit!(
            self,
            "struct {tag} *{name} = malloc(sizeof *{name} + {length} * sizeof *{name}->items);"
        );
        emit!(self, "{name}->head = {};", self.value(&head));
        self.fill(&format!("{name}->items"), &item, "0", &length);
        self.releases.push(format!("free({name});"));
        self.add(format!("{name}->head"), head);
        self.add(format!("{name}->items"), item.view(2));
    }

    fn list(&mut self) {
        let (tag, name, ty) = (self.name("top_s"), self.name("h"), self.value_type());
        let mut members = [ty.declare("value"), format!("struct {tag} *next")];
        self.rng.shuffle(&mut members);
        self.define(format!("struct {tag} {{ {}; }};", members.join("; ")));
        let (length, node) = (self.length(2), self.name("w"));
        emit!(self, "struct {tag} *{name} = 0;");
        self.block(&format!("for (; {length} > 0; {length}--)"), |this| {
            this.counters.push(length.clone());
            emit!(this, "struct {tag} *{node} = malloc(sizeof *{node});");
            emit!(
                this,
                "*{node} = (struct {tag}){{.value = {}, .next = {name}}};",
                this.value(&ty)
            );
            emit!(this, "{name} = {node};");
        });
        let walk = format!("for (struct {tag} *{node} = {name}; {node}; {node} = {node}->next)");
        self.block(&walk, |this| {
            this.add(format!("{node}->value"), ty.clone());
            this.assign();
        });
        self.releases.push(format!(
            "for (struct {tag} *next; {name}; {name} = next) next = {name}->next, free({name});"
        ));
        let path = self.pick(&["value", "next->value"]);
        self.add(format!("{name}->{path}"), ty);
    }

    /// A pointer that, unlike those in the pool, may point into a block.
    fn alias(&mut self) {
        let (name, place) = (self.name("p"), self.place(|place| place.span().is_some()));
        let (text, Some((element, count, life))) = (&place.text, place.span()) else {
            unreachable!()
        };
        let (skipped, pointer) = (self.rng.usize(..count), element.pointer().declare(&name));
        if self.uses(Feature::Integers, 1) {
            let (number, cast) = (self.name("n"), element.pointer().name());
            emit!(self, "uintptr_t {number} = (uintptr_t){text};");
            emit!(self, "{pointer} = ({cast})({number} + {skipped} * sizeof *{name});");
        } else {
            emit!(self, "{pointer} = {text} + {count};");
            emit!(self, "{name} -= {};", count - skipped);
        }
        self.add_alias(format!("({name} - {skipped})"), element.view(count), life);
    }

    fn byte_alias(&mut self) {
        let Some(Place { text, ty, life, .. }) = self.bytes(2) else { return self.local() };
        let name = self.name("p");
        emit!(self, "unsigned char *{name} = (unsigned char *)&{text};");
        self.add_alias(name, Type::Integer("unsigned char").view(ty.bytes().unwrap_or(1)), life);
    }

    fn union_alias(&mut self) {
        let (name, place) = (self.name("u"), self.place(Place::is_addressable));
        let pointer = place.ty.pointer();
        let members = format!("{}; void *any; uintptr_t number;", pointer.declare("typed"));
        emit!(self, "union {{ {members} }} {name} = {{&{}}};", place.text);
        let member = if self.uses(Feature::Integers, 2) { "number" } else { "any" };
        self.add_alias(format!("(*({}){name}.{member})", pointer.name()), place.ty, place.life);
    }

    /// Goes from a member to its record, or the other way, with `offsetof`.
    fn container(&mut self) {
        let is_record = |place: &Place| matches!(place.ty, Type::Record(_)) && !place.packed;
        let (name, whole) = (self.name("p"), self.place(is_record));
        let Type::Record(record) = &whole.ty else { unreachable!() };
        let (member, ty) = self.pick(&record.members);
        if member.is_empty() || matches!(ty, Type::BitField(..)) {
            return self.alias();
        }
        let offset = format!("offsetof({}, {member})", record.name);
        if record.packed || !self.one_in(3) {
            emit!(self, "void *{name} = &{}.{member};", whole.text);
            let text = format!("(*({} *)((char *){name} - {offset}))", record.name);
            self.add_alias(text, whole.ty.clone(), whole.life);
        } else {
            emit!(self, "char *{name} = (char *)&{};", whole.text);
            self.add_alias(
                format!("(*({})({name} + {offset}))", ty.pointer().name()),
                ty,
                whole.life,
            );
        }
    }
}
