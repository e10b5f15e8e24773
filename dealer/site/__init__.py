"""The public record as static pages. They are made from public views, and never see a secret."""
