//! What `static/src/main.ts` offers: CodeMirror, the clipboard, files and the base path.

use wasm_bindgen::prelude::*;
use web_sys::{File, HtmlElement};

#[wasm_bindgen(js_namespace = entail)]
extern "C" {
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(label: &str, hint: &str, text: &str, on_edit: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn attach(this: &Editor, parent: &HtmlElement);
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str) -> bool;
    #[wasm_bindgen(method)]
    pub fn underline(this: &Editor, line: usize, column: usize, length: usize, message: &str);
    #[wasm_bindgen(method, js_name = setLanguage)]
    pub fn set_language(this: &Editor, language: Option<&str>);
    #[wasm_bindgen(method)]
    pub fn remark(this: &Editor, remarks_json: &str);
    #[wasm_bindgen(method, js_name = clearUnderline)]
    pub fn clear_underline(this: &Editor);
    #[wasm_bindgen(method, js_name = moveTo)]
    pub fn move_to(this: &Editor, line: usize, column: usize);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    pub type Viewer;

    #[wasm_bindgen(constructor)]
    pub fn new(label: &str, on_columns: JsValue, language: Option<&str>, numbered: bool) -> Viewer;
    #[wasm_bindgen(method)]
    pub fn attach(this: &Viewer, parent: &HtmlElement);
    #[wasm_bindgen(method)]
    pub fn show(this: &Viewer, text: &str, original: Option<&str>, marks_json: &str);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Viewer);

    #[wasm_bindgen(catch, js_name = copyText)]
    pub async fn copy_text(text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = readText)]
    pub async fn read_text(file: &File) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = downloadText)]
    pub fn download_text(name: &str, text: &str);

    /// Puts the server's base path before one such as `/api/v1/runs`.
    #[wasm_bindgen(js_name = onServer)]
    pub fn on_server(path: &str) -> String;
}
