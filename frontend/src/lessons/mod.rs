//! Guided lessons: their list, and a page of prose beside a workbench or an exercise.

mod course;
mod reading;

pub use course::Course;
use course::Lesson;
use leptos::prelude::*;

use crate::state::Route;
use crate::widgets::{Glyph, Icon, Link};

pub fn index(course: Course) -> AnyView {
    course.show(move |lessons| list(course, lessons, None))
}

pub fn page(course: Course, name: String, number: usize) -> AnyView {
    course.show(move |lessons| {
        let has_page = |lesson: &Lesson| (1..=lesson.pages.len()).contains(&number);
        match lessons.iter().position(|lesson| lesson.name == name && has_page(lesson)) {
            Some(at) => reading::view(course, &lessons[at], number, lessons.get(at + 1)),
            None => list(course, lessons, Some("No lesson has a page at this address.")),
        }
    })
}

fn list(course: Course, lessons: &[Lesson], trouble: Option<&'static str>) -> AnyView {
    arrive("Lessons");
    let card = |lesson: &Lesson| {
        let title = lesson.title.clone();
        view! {
            <li class="stack tight">
                <h2><Link to=lesson.route(1)>{title}</Link></h2>
                <p>{lesson.summary.clone()}</p>
                {contents(course, lesson, None)}
            </li>
        }
    };
    view! {
        <main class="lessons stack">
            <h1>"Lessons"</h1>
            {trouble.map(|message| view! { <p class="banner" role="alert">{message}</p> })}
            <p class="muted">
                "Every example runs on the real engines, so change it and see what happens."
            </p>
            <ol class="course">{lessons.iter().map(card).collect_view()}</ol>
        </main>
    }
    .into_any()
}

/// A link to each page of the lesson.
fn contents(course: Course, lesson: &Lesson, present: Option<usize>) -> AnyView {
    let item = |(page, number): (&course::Page, usize)| {
        let (route, title) = (lesson.route(number), page.title.clone());
        let mark = mark(course, route.clone(), number);
        view! {
            <li aria-current=(present == Some(number)).then_some("page") title=page.title.clone()>
                <Link to=route>{mark} <span class:unseen=present.is_some()>{title}</span></Link>
            </li>
        }
    };
    view! { <ol class="contents">{lesson.pages.iter().zip(1..).map(item).collect_view()}</ol> }
        .into_any()
}

fn mark(course: Course, page: Route, number: usize) -> AnyView {
    let mark = move || match course.is_done(&page) {
        true => view! {
            <span class="mark done" role="img" aria-label="Done:"><Icon glyph=Glyph::Check /></span>
        }
        .into_any(),
        false => view! { <span class="mark" aria-hidden="true">{number}</span> }.into_any(),
    };
    mark.into_any()
}

/// A link within the page moves neither the window nor its title.
fn arrive(title: &str) {
    document().set_title(&format!("{title} · Entail"));
    window().scroll_to_with_x_and_y(0.0, 0.0);
}
