//! A request as JSON: its texts, and all else under `options`.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value, json};

use crate::{Exercise, Job, Request, Source, Task};

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
struct Wire<'a> {
    job: Job,
    input: Cow<'a, str>,
    /// The second formula of `implies`, or the goal that `simplify` interpolates towards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    other: Option<Cow<'a, str>>,
    /// The predicates of `mpa`, one per line. Without them, `input` is a script of checks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    predicates: Option<Cow<'a, str>>,
    /// What `exercise` asks about `input`, and the answers to grade.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    exercise: Option<Exercise>,
    #[serde(default)]
    #[cfg_attr(feature = "openapi", schema(schema_with = schema::options))]
    options: Map<String, Value>,
}

impl Request {
    /// Those that are given, by their names.
    pub fn options(&self) -> Map<String, Value> {
        let Value::Object(mut options) = json!(self.task) else { return Map::new() };
        options.insert("timeout".into(), self.timeout.into());
        options.insert("language".into(), self.language.map(|it| it.name()).into());
        options.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
        options
    }

    /// One without texts. The error names the option that is wrong.
    pub fn with_options(job: Job, mut options: Map<String, Value>) -> Result<Request, String> {
        let wrong = |name: &str, why| format!("the option `{name}` of {}: {why}", job.name());
        let [timeout, language] = ["timeout", "language"].map(|it| json!(options.remove(it)));
        let mut own = Map::new();
        for (name, value) in options {
            let is_off = value.is_null() || value == false || value == json!([]);
            match Task::read(job, &json!({ &name: value })) {
                Ok(_) => _ = own.insert(name, value),
                Err(_) if is_off => {}
                // An option that a job would ignore is more likely a mistake than a wish.
                Err(why) if why.to_string().starts_with(&format!("unknown field `{name}`")) => {
                    return Err(format!("{} takes no `{name}`", job.name()));
                }
                Err(why) => return Err(wrong(&name, why)),
            }
        }
        Ok(Request {
            input: String::new(),
            timeout: Deserialize::deserialize(&timeout).map_err(|why| wrong("timeout", why))?,
            language: Deserialize::deserialize(&language).map_err(|why| wrong("language", why))?,
            task: Task::read(job, &own.into()).map_err(|why| why.to_string())?,
        })
    }
}

impl Wire<'_> {
    fn request(self) -> Result<Request, String> {
        let Wire { job, input, other, predicates, exercise, options } = self;
        let mut request = Request { input: input.into(), ..Request::with_options(job, options)? };
        let foreign = |name| format!("{} takes no `{name}`", job.name());
        if job == Job::Implies && other.is_none() {
            return Err("implies needs a second formula, in `other`".into());
        }
        let texts =
            [(Source::Other, "other", other), (Source::Predicates, "predicates", predicates)];
        for (source, name, text) in texts {
            if let Some(text) = text {
                *request.task.text_mut(source).ok_or_else(|| foreign(name))? = text.into();
            }
        }
        match (&mut request.task, exercise) {
            (Task::Exercise(task), Some(exercise)) => task.exercise = exercise,
            (Task::Exercise(_), None) => return Err("the field `exercise` is missing".into()),
            (_, Some(_)) => return Err(foreign("exercise")),
            (_, None) => {}
        }
        Ok(request)
    }
}

impl Serialize for Request {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let wire = Wire {
            job: self.job(),
            input: Cow::from(&self.input),
            other: self.text(Source::Other).map(Cow::from),
            predicates: self.text(Source::Predicates).map(Cow::from),
            exercise: self.exercise().cloned(),
            options: self.options(),
        };
        wire.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Request {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Request, D::Error> {
        Wire::deserialize(deserializer)?.request().map_err(de::Error::custom)
    }
}

#[cfg(feature = "openapi")]
mod schema {
    use utoipa::openapi::schema::{AnyOf, Schema};
    use utoipa::openapi::{Ref, RefOr};
    use utoipa::{PartialSchema, ToSchema};

    use super::Wire;
    use crate::{Language, Request};

    type Named = Vec<(String, RefOr<Schema>)>;

    macro_rules! of_jobs {
        ($($module:ident: $job:ident($request:ident) -> $answer:ident,)*) => {
            const JOBS: &[fn(&mut Named)] = &[$(add::<crate::$request>,)*];

            pub fn options() -> Schema {
                let items = vec![$(Ref::from_schema_name(stringify!($request)).into(),)*];
                Schema::AnyOf(AnyOf { items, ..AnyOf::new() })
            }
        };
    }

    with_jobs!(of_jobs);

    /// A job's options, with those that all jobs take.
    fn add<T: ToSchema>(all: &mut Named) {
        let mut schema = T::schema();
        if let RefOr::T(Schema::Object(object)) = &mut schema {
            object.properties.insert("timeout".into(), <Option<f64>>::schema());
            object.properties.insert("language".into(), Language::schema());
        }
        all.push((T::name().into(), schema));
        T::schemas(all);
    }

    impl PartialSchema for Request {
        fn schema() -> RefOr<Schema> {
            Wire::schema()
        }
    }

    impl ToSchema for Request {
        fn schemas(all: &mut Named) {
            Wire::schemas(all);
            JOBS.iter().for_each(|add| add(all));
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    #[test]
    fn a_request_is_written_back_as_it_was_meant_or_refused() {
        let read = |fields: &&str| {
            let read = serde_json::from_str::<Request>(&format!(r#"{{"input": "", {fields}}}"#));
            format!("{}\n", read.map_or_else(|why| why.to_string(), |it| json!(it).to_string()))
        };
        let cases = [
            r#""job": "simplify", "other": "p", "options": {"keep": [], "weaken": false}"#,
            r#""job": "verify", "options": {"checks": [], "timeout": 2, "language": "c"}"#,
            r#""job": "mpa", "predicates": "p", "options": {"checks": [], "seed": null}"#,
            r#""job": "exercise", "exercise": {"kind": "shorter"}"#,
            r#""job": "exercise""#,
            r#""job": "implies""#,
            r#""job": "solve", "other": "p""#,
            r#""job": "solve", "options": {"weaken": true}"#,
            r#""job": "simplify", "options": {"goal": "p"}"#,
            r#""job": "verify", "options": {"depth": "deep"}"#,
            r#""job": "verify", "options": {"language": "go"}"#,
        ];
        expect![[r#"
            {"input":"","job":"simplify","options":{"keep":[]},"other":"p"}
            {"input":"","job":"verify","options":{"checks":[],"language":"c","timeout":2.0}}
            {"input":"","job":"mpa","options":{},"predicates":"p"}
            {"exercise":{"kind":"shorter","prompt":"","title":""},"input":"","job":"exercise","options":{}}
            the field `exercise` is missing
            implies needs a second formula, in `other`
            solve takes no `other`
            solve takes no `weaken`
            simplify takes no `goal`
            the option `depth` of verify: invalid type: string "deep", expected usize
            the option `language` of verify: unknown variant `go`, expected one of `smtlib`, `infix`, `lustre`, `c`, `viper`, `python`
        "#]].assert_eq(&cases.iter().map(read).collect::<String>());
    }
}
