"""Script text as tokens, and the quick way past code."""

import re

_QUOTED = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n{};]{0,256}'"""
_TOKEN = re.compile(rf"(?:[\s\0\x1a]++|//.*)*+(/\*|\w+|{_QUOTED}|.|\Z)")
_LANDMARK = re.compile(rf"[{{}};]|//.*|/\*|{_QUOTED}")
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_LINE_COMMENT = re.compile(r"[ \t]*//+(.*)")


class Scanner:
    """`token` is the one that comes next: a word, a number, a quoted text or one character. It is empty at the end."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.token = ""
        self.start = self._end = self._previous_end = 0
        self.move_to(0)

    def move_to(self, offset: int) -> None:
        self._previous_end = offset
        while (match := _TOKEN.match(self.text, offset)) and match[1] == "/*":
            offset = self._comment_end(match.end())
        assert match is not None
        self.token = match[1]
        self.start, self._end = match.span(1)

    def take(self) -> str:
        token = self.token
        self.move_to(self._end)
        return token

    def accept(self, *tokens: str) -> bool:
        """Take the next token if it is one of these, which are in lower case."""
        return self.token.lower() in tokens and bool(self.take())

    def peek(self, count: int) -> list[str]:
        """The next tokens, which stay to be taken."""
        place = self.token, self.start, self._end, self._previous_end
        tokens = [self.take() for _ in range(count)]
        self.token, self.start, self._end, self._previous_end = place
        return tokens

    def trailing_comment(self) -> str:
        """The comment that follows the last token taken, on its line."""
        match = _LINE_COMMENT.match(self.text, self._previous_end)
        return match[1].strip() if match else ""

    def skip_line(self) -> None:
        end = self.text.find("\n", self.start)
        self.move_to(len(self.text) if end < 0 else end)

    def skip_statement(self) -> None:
        """Pass the next `;`, or the next pair of braces if that comes first."""
        depth, offset = 0, self.start
        while match := _LANDMARK.search(self.text, offset):
            mark, offset = match[0], match.end()
            if mark == "/*":
                offset = self._comment_end(offset)
            elif mark == "{":
                depth += 1
            elif mark == "}":
                depth -= 1
            if mark in (";", "}") and depth <= 0:
                return self.move_to(offset)
        return self.move_to(len(self.text))

    def _comment_end(self, offset: int) -> int:
        depth = 1  # the compiler lets comments nest
        for edge in _COMMENT_EDGE.finditer(self.text, offset):
            depth += 1 if edge[0] == "/*" else -1
            if not depth:
                return edge.end()
        return len(self.text)
