"""Writing a game's site, and reading it back as a visitor would."""

from html.parser import HTMLParser

from tests.support.nomic import flat


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self._words = source, [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag in ("br", "h2", "li", "p", "td", "th"):
            self._words.append(" ")

    def handle_data(self, data):
        if self.lasttag != "style":
            self._words.append(data)

    @property
    def text(self):
        return flat("".join(self._words))

    @property
    def cards(self):
        return [tag["aria-label"] for name, tag in self.tags if name == "b" and "role" in tag]

    def values(self, attribute):
        return [tag[attribute] for _, tag in self.tags if attribute in tag]


def site_of(nomic):
    """Each page, by its file's name."""
    folder = nomic.folder / "site"
    nomic.cli(f"site '{folder}'")
    return {path.name: Page(path.read_text("utf-8")) for path in sorted(folder.glob("*.html"))}
