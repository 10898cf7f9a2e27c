"""The book and its problem sheets as PDFs, printed from the built site by Chromium."""
