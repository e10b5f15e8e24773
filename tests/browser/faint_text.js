// Every piece of text whose contrast with what lies behind it is under 4.5 (WCAG 2, level AA).
() => {
  const channels = (colour) => [...colour.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
  const over = (top, below, opacity = 1) =>
    below.map((value, place) => value + (top[place] - value) * top[3] * opacity);
  const luminance = (colour) => {
    const [red, green, blue] = colour
      .map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };

  const probe = document.body.appendChild(document.createElement("div"));
  probe.style.background = "Canvas";
  const canvas = channels(getComputedStyle(probe).backgroundColor).slice(0, 3);
  probe.remove();

  const faint = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: element } = texts.currentNode;
    if (!data.trim() || element.tagName === "title") continue;
    const styles = [];
    for (let each = element; each; each = each.parentElement) styles.push(getComputedStyle(each));
    const paper = styles.reduceRight((below, s) => over(channels(s.backgroundColor), below), canvas);
    const opacity = styles.reduce((product, style) => product * style.opacity, 1);
    const colour = element instanceof SVGElement ? styles[0].fill : styles[0].color;
    const ink = over(channels(colour), paper, opacity);
    const [dark, light] = [ink, paper].map(luminance).sort((a, b) => a - b);
    if ((light + 0.05) / (dark + 0.05) < 4.5) faint.push(data.trim());
  }
  return faint;
}
