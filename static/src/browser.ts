// Ways for text to enter and leave the page.

/** Rejects where the browser offers no clipboard or denies it. */
export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

/** Unlike `File.text`, this heeds a byte-order mark, and so reads UTF-16 too. */
export function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

export function downloadText(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  link.download = name;
  link.click();
  // The download starts after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** The bundle is `assets/app.js` under the server's base path. */
export function onServer(path: string): string {
  return new URL("..", import.meta.url).pathname.slice(0, -1) + path;
}
