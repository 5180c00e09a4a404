"""One linear model of content and links, which predicts labels and chooses the next ones."""
