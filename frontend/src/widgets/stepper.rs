//! Goes through an algorithm's recorded steps: by buttons, scrubber, keys or on its own.
//!
//! A view makes a [`Stepper`], derives what it draws from [`Stepper::present`], and hands that to
//! [`Stepper::view`].

use gloo_timers::future::TimeoutFuture;
use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::Element;

use super::{CopyButton, Glyph, Icon, prose};
use crate::format;
use crate::state::{StepAddress, Task, Workbench};

/// How long a step is shown while playing.
const PACE_MS: u32 = 1200;
/// Browsers limit how often the address may change, so it waits for a pause.
const ADDRESS_DELAY_MS: u32 = 200;
/// By then the views above have their height, and a narrow page has scrolled to the result.
const SCROLL_DELAY_MS: u32 = 200;

#[derive(Clone, Copy)]
pub struct Stepper {
    present: RwSignal<usize>,
    last: usize,
    is_playing: RwSignal<bool>,
    address: StoredValue<StepAddress>,
    playing: Task,
    addressing: Task,
}

/// What a stepper says of its steps.
pub struct Narration {
    /// Names the stepper, for those who cannot see it.
    pub label: &'static str,
    /// Of the present step. Parts in `backticks` are set as code.
    pub sentence: Signal<String>,
    /// What is missing, if the recording was cut.
    pub cut: Option<String>,
}

impl Narration {
    /// For a recording that kept its first steps.
    pub fn cut(kept: usize, left_out: usize) -> Option<String> {
        let (kept, all) = (format::grouped(kept), format::grouped(kept + left_out));
        (left_out > 0).then(|| format!("These are the first {kept} of {all} steps."))
    }
}

impl Stepper {
    /// Starts where the address says under `name`, or else at `start`. None without steps.
    pub fn new(name: &str, count: usize, start: usize) -> Option<Stepper> {
        let (last, address) = (count.checked_sub(1)?, StepAddress::new(name));
        let leaving = address.clone();
        on_cleanup(move || leaving.write(None));
        Some(Stepper {
            present: RwSignal::new(address.read().unwrap_or(start).min(last)),
            last,
            is_playing: RwSignal::new(false),
            address: StoredValue::new(address),
            playing: Task::new(),
            addressing: Task::new(),
        })
    }

    pub fn present(self) -> usize {
        self.present.get()
    }

    /// Also stops playing.
    pub fn go(self, step: usize) {
        self.pause();
        self.show(step);
    }

    pub fn view(self, Narration { label, sentence, cut }: Narration, content: AnyView) -> AnyView {
        let count = format::grouped(self.last + 1);
        // Room for the longest position, so that the scrubber keeps its length under the pointer.
        let room = format!("{}ch", 7 + 2 * count.len());
        let position = Signal::derive(move || {
            format!("Step {} of {count}", format::grouped(self.present() + 1))
        });
        let slide = move |event| self.go(event_target_value(&event).parse().unwrap_or(self.last));
        let link = Signal::derive(move || self.address.read_value().link(self.present()));
        let frame = NodeRef::<Div>::new();
        self.scroll_if_linked(frame);
        view! {
            <div class="stepper" role="group" aria-label=label tabindex="0" node_ref=frame on:keydown=move |key| self.press(&key)>
                <div class="transport row">
                    <span class="buttons">
                        {self.button("First", "Home", Glyph::First, |_, _| 0)}
                        {self.button("Back", "←", Glyph::Back, |present, _| present.saturating_sub(1))}
                        {self.play_button()}
                        {self.button("Next", "→", Glyph::Next, |present, last| last.min(present + 1))}
                        {self.button("Last", "End", Glyph::Last, |_, last| last)}
                    </span>
                    <input type="range" aria-label="Step" aria-valuetext=position max=self.last prop:value=move || self.present().to_string() on:input=slide />
                    <span class="muted" style:min-width=room>{position}</span>
                    <span class="end"><CopyButton label="Copy link to this step" glyph=Glyph::Link text=link /></span>
                </div>
                <p class="narration" aria-live="polite" aria-atomic="true">{move || prose(&sentence.read())}</p>
                {content}
                {cut.map(|cut| view! { <p class="cut muted">"The recording was cut. " {cut}</p> })}
            </div>
        }
        .into_any()
    }

    /// The view under a heading.
    pub fn section(self, title: &str, narration: Narration, content: AnyView) -> AnyView {
        let (title, stepper) = (title.to_string(), self.view(narration, content));
        view! { <section class="stack tight"><h2>{title}</h2> {stepper}</section> }.into_any()
    }

    fn show(self, step: usize) {
        let step = step.min(self.last);
        if step == self.present.get_untracked() {
            return;
        }
        self.present.set(step);
        self.addressing.start(async move {
            TimeoutFuture::new(ADDRESS_DELAY_MS).await;
            self.address.read_value().write(Some(step));
        });
    }

    fn pause(self) {
        self.playing.stop();
        self.is_playing.set(false);
    }

    /// From the last step it starts over.
    fn play_or_pause(self) {
        if self.is_playing.get_untracked() {
            return self.pause();
        }
        self.show((self.present.get_untracked() + 1) % (self.last + 1));
        self.is_playing.set(true);
        self.playing.start(async move {
            while self.present.get_untracked() < self.last {
                TimeoutFuture::new(PACE_MS).await;
                self.show(self.present.get_untracked() + 1);
            }
            self.is_playing.set(false);
        });
    }

    fn press(self, key: &KeyboardEvent) {
        let (present, target) = (self.present.get_untracked(), event_target::<Element>(key));
        let is_in = |selector| matches!(target.closest(selector), Ok(Some(_)));
        let has_modifier = key.alt_key() || key.ctrl_key() || key.meta_key() || key.shift_key();
        match key.key().as_str() {
            // A text moves its own cursor, and a table scrolls.
            _ if has_modifier || is_in(".code, .table-frame") => return,
            "ArrowLeft" => self.go(present.saturating_sub(1)),
            "ArrowRight" => self.go(present + 1),
            "Home" => self.go(0),
            "End" => self.go(self.last),
            " " if !is_in("button, summary") => self.play_or_pause(),
            _ => return,
        }
        key.prevent_default();
    }

    /// It is never `disabled`, which would take the focus and the keys away at either end.
    fn button(
        self,
        label: &'static str,
        key: &str,
        glyph: Glyph,
        target: fn(usize, usize) -> usize,
    ) -> AnyView {
        let target = move || target(self.present(), self.last);
        let is_idle = Memo::new(move |_| target() == self.present());
        view! {
            <button
                class="quiet"
                aria-label=label
                title=format!("{label} ({key})")
                aria-disabled=move || is_idle.get().to_string()
                on:click=move |_| self.go(target())
            >
                <Icon glyph />
            </button>
        }
        .into_any()
    }

    fn play_button(self) -> AnyView {
        let face = move || match self.is_playing.get() {
            true => ("Pause", Glyph::Pause),
            false => ("Play", Glyph::Play),
        };
        view! {
            <button
                class="quiet play"
                aria-label=move || face().0
                title=move || format!("{} (Space)", face().0)
                on:click=move |_| self.play_or_pause()
            >
                {move || view! { <Icon glyph=face().1 /> }}
            </button>
        }
        .into_any()
    }

    /// An embed never scrolls, since that would move the page that it is a guest on.
    fn scroll_if_linked(self, frame: NodeRef<Div>) {
        if self.address.read_value().read().is_some() && use_context::<Workbench>().is_some() {
            Task::new().start(async move {
                TimeoutFuture::new(SCROLL_DELAY_MS).await;
                if let Some(frame) = frame.get_untracked() {
                    frame.scroll_into_view();
                    _ = frame.focus();
                }
            });
        }
    }
}
