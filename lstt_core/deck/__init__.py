"""A talk as one offline file: Markdown slides, with a live stage for each share link."""
