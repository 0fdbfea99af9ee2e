// A text box that refuses what the server could not receive. Streamlit's own would drop it unsaid.

export default function ({ parentElement, data, setTriggerValue }) {
  const [form, box, message] = ["form", "textarea", "p"].map((tag) => parentElement.querySelector(tag));

  function fits(text) {
    const megabytes = new Blob([JSON.stringify(text)]).size / 1e6;
    const refusal = `This is over ${data.megabytes} MB of text, which is too much to paste. Save it as a file, and upload that.`;
    message.textContent = megabytes > data.megabytes ? refusal : "";
    return megabytes <= data.megabytes;
  }

  // Checked on the way in as well, since laying out so much text would stall the page.
  box.onpaste = (event) => fits(event.clipboardData.getData("text"));
  form.onsubmit = (event) => {
    event.preventDefault();
    if (fits(box.value)) setTriggerValue("text", box.value);
  };
  box.focus();
}
