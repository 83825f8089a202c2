//! Algebraic datatypes. A sort carries its own declaration, so it means the same in every pool.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Sort;
use crate::smtlib::quoted;

/// Datatypes that are declared together, and may refer to one another.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Family(pub Vec<Definition>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Definition {
    pub name: String,
    /// In a field, each stands as [`Sort::parameter`].
    pub parameters: usize,
    pub constructors: Vec<Constructor>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Constructor {
    pub name: String,
    /// Each selector with its sort. A member of the same family stands as a forward reference.
    pub fields: Vec<(String, Sort)>,
}

/// One member of a family, with a sort for each parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datatype {
    pub family: Arc<Family>,
    pub position: usize,
    pub arguments: Vec<Sort>,
}

/// What a datatype adds to the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member {
    Constructor(u32),
    /// Of this constructor, this field.
    Selector(u32, u32),
    Tester(u32),
}

impl Sort {
    /// Stands for a parameter of a datatype or an alias. No name that users write has a bar in it.
    pub(crate) fn parameter(position: usize) -> Sort {
        Sort::Declared(Arc::new(format!("|{position}")))
    }

    pub(crate) fn as_parameter(&self) -> Option<usize> {
        let Sort::Declared(name) = self else { return None };
        name.strip_prefix('|')?.parse().ok()
    }

    /// With the arguments in place of the parameters, and forward references leading to `family`.
    pub(crate) fn instance(&self, arguments: &[Sort], family: Option<&Arc<Family>>) -> Sort {
        match self.as_parameter() {
            Some(position) => arguments[position].clone(),
            None => match (self.with_arguments(|it| it.instance(arguments, family)), family) {
                (Sort::Datatype(reference), Some(family)) if reference.is_forward() => {
                    Datatype { family: family.clone(), ..Datatype::clone(&reference) }.into()
                }
                (sort, _) => sort,
            },
        }
    }
}

impl Family {
    /// The members, each over its own parameters.
    pub fn members(self: &Arc<Family>) -> impl Iterator<Item = Datatype> {
        self.0.iter().enumerate().map(|(position, definition)| Datatype {
            family: self.clone(),
            position,
            arguments: (0..definition.parameters).map(Sort::parameter).collect(),
        })
    }

    pub fn field_sorts(&self) -> impl Iterator<Item = &Sort> {
        let constructors = self.0.iter().flat_map(|definition| &definition.constructors);
        constructors.flat_map(|constructor| constructor.fields.iter().map(|(_, sort)| sort))
    }

    /// The names of the constructors and selectors.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|definition| &definition.constructors).flat_map(|constructor| {
            let selectors = constructor.fields.iter().map(|(name, _)| name.as_str());
            [constructor.name.as_str()].into_iter().chain(selectors)
        })
    }

    /// The `declare-datatypes` command.
    pub fn declaration(&self) -> String {
        // Solvers let a parameter hide a sort, so it gets a name that none has.
        let stem = (1..).map(|n| "T".repeat(n)).find(|stem| {
            let used = Sort::parts(self.field_sorts());
            let own = self.0.iter().map(|definition| definition.name.as_str());
            !used
                .iter()
                .filter_map(|sort| sort.name())
                .chain(own)
                .any(|name| name.starts_with(stem.as_str()))
        });
        let stem = stem.unwrap_or_default();
        let (mut heads, mut bodies) = (Vec::new(), Vec::new());
        for Definition { name, parameters, constructors } in &self.0 {
            let names: Vec<String> = (1..=*parameters).map(|n| format!("{stem}{n}")).collect();
            let arguments: Vec<Sort> =
                names.iter().map(|name| Sort::Declared(name.clone().into())).collect();
            let spelled = constructors.iter().map(|Constructor { name, fields }| {
                let field = |(name, sort): &(String, Sort)| {
                    format!(" ({} {})", quoted(name), sort.instance(&arguments, None))
                };
                format!("({}{})", quoted(name), fields.iter().map(field).collect::<String>())
            });
            let body = format!("({})", spelled.collect::<Vec<_>>().join(" "));
            heads.push(format!("({} {parameters})", quoted(name)));
            bodies.push(match names.join(" ") {
                none if none.is_empty() => body,
                names => format!("(par ({names}) {body})"),
            });
        }
        format!("(declare-datatypes ({}) ({}))", heads.join(" "), bodies.join(" "))
    }
}

impl Datatype {
    pub fn definition(&self) -> &Definition {
        &self.family.0[self.position]
    }

    pub fn constructors(&self) -> &[Constructor] {
        &self.definition().constructors
    }

    /// Whether it stands in a field of its own family, whose constructors it cannot hold.
    pub fn is_forward(&self) -> bool {
        self.constructors().is_empty()
    }

    pub fn field_sorts(&self, constructor: u32) -> Vec<Sort> {
        let fields = &self.constructors()[constructor as usize].fields;
        fields.iter().map(|(_, sort)| sort.instance(&self.arguments, Some(&self.family))).collect()
    }

    pub fn members(&self) -> impl Iterator<Item = Member> {
        (0..).zip(self.constructors()).flat_map(|(at, constructor)| {
            let selectors = (0..constructor.fields.len() as u32).map(move |field| (at, field));
            [Member::Constructor(at), Member::Tester(at)]
                .into_iter()
                .chain(selectors.map(|(at, field)| Member::Selector(at, field)))
        })
    }

    /// A tester has the name of its constructor.
    pub fn name_of(&self, member: Member) -> &str {
        match member {
            Member::Constructor(at) | Member::Tester(at) => &self.constructors()[at as usize].name,
            Member::Selector(at, field) => {
                &self.constructors()[at as usize].fields[field as usize].0
            }
        }
    }

    /// In SMT-LIB. A constructor states its sort where the operands would leave that open.
    pub fn spelling(&self, member: Member) -> String {
        let name = quoted(self.name_of(member));
        match member {
            // Z3 cannot tell which instance `(_ is C)` is for. Both solvers read this older form.
            Member::Tester(_) if !self.arguments.is_empty() => {
                quoted(&format!("is-{}", self.name_of(member))).into_owned()
            }
            Member::Tester(_) => format!("(_ is {name})"),
            Member::Constructor(at) if !self.fields_tell_sort(at) => format!("(as {name} {self})"),
            _ => name.into_owned(),
        }
    }

    fn fields_tell_sort(&self, constructor: u32) -> bool {
        let fields = &self.constructors()[constructor as usize].fields;
        let occurs = |position| {
            let parameter = Sort::parameter(position);
            fields.iter().any(|(_, sort)| sort.mentions(&|part| *part == parameter))
        };
        (0..self.arguments.len()).all(occurs)
    }
}

impl From<Datatype> for Sort {
    fn from(datatype: Datatype) -> Sort {
        Sort::Datatype(Arc::new(datatype))
    }
}

/// The name nearly always tells datatypes apart, so their declarations are rarely looked at.
impl Hash for Datatype {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.definition().name, &self.arguments).hash(state);
    }
}

impl Ord for Datatype {
    fn cmp(&self, other: &Datatype) -> Ordering {
        let names = self.definition().name.cmp(&other.definition().name);
        let by_heading = names.then(self.position.cmp(&other.position));
        by_heading.then_with(|| self.arguments.cmp(&other.arguments)).then_with(
            || match Arc::ptr_eq(&self.family, &other.family) {
                true => Ordering::Equal,
                false => self.family.cmp(&other.family),
            },
        )
    }
}

impl PartialOrd for Datatype {
    fn partial_cmp(&self, other: &Datatype) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Datatype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = quoted(&self.definition().name);
        if self.arguments.is_empty() {
            return f.write_str(&name);
        }
        write!(f, "({name}")?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {argument}"))?;
        f.write_str(")")
    }
}
