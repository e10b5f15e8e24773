"""The public record as static pages. Only `record` sees the journal, and it passes on views."""
