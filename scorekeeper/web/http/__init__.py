"""What pages and API alike need of HTTP: cookies, language, headers and errors."""
