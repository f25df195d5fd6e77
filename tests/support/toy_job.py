"""A whole job, in one module."""

from framesem.jobs.parse import ParserJob
from framesem.jobs.schema import Count, Input, Options, Result


class Letter(Input):
    subject: str
    body: str


class CountOptions(Options):
    shortest: Count = 1
    """Leave out the words with fewer characters."""


class WordCount(Result):
    words: int
    """In the subject and the body."""


class CountJob(ParserJob[Letter, CountOptions, WordCount]):
    """Count the words of a letter."""

    name = "count"
    example = Letter(subject="Cake", body="They chose it.")

    def run(self, inputs, options):
        annotations = self.parse([f"{letter['subject']}\n\n{letter['body']}" for letter in inputs])
        lengths = ([word.end - word.start for word in annotation.words] for annotation in annotations)
        return [WordCount(words=sum(length >= options.shortest for length in of_one)) for of_one in lengths]
