"""The reviewer's pages. They alone show content, and only the marked values."""
