measured_weights: "0f9c995d2594a3b1"
recipe: distilled_parser.json
datasets: [universal-dependencies/universal_dependencies]
results:
  - [FrameNet 1.7, test, target_f1, 0.796]
  - [FrameNet 1.7, test, frame_accuracy_given_target, 0.908]
  - [FrameNet 1.7, test, element_f1_given_frame, 0.768]
  - [FrameNet 1.7, test, element_f1_from_text, 0.557]
  - [UD English EWT, test, labelled_attachment, 0.894]
  - [PropBank EWT, test, verb_argument_f1, 0.833]
  - [GAP, validation, f1, 0.765]
  - [OntoGUM, test, conll_f1, 0.563]
sections:
  summary: |
    It finds FrameNet 1.7 frames and their roles, PropBank events, entities and Universal Dependencies syntax in raw English text.
    One pass of an eight-layer encoder, cut from all-MiniLM-L12-v2, feeds all its heads. It is the parser that comes with
    framesem, and `framesem export parser FOLDER` writes it out.
  results: |
    The figures for frames and syntax come from one command in the framesem repository.

    ```sh
    python -m benchmarks.parsing.frame_parser --framenet runs/framenet --treebank en_ewt-ud-test.conllu --split test
    ```

    ### Accuracy

    On FrameNet's 23 standard test documents: the 1,354 sentences that have a frame. *As typed* is the same text with curly
    quotes, and without the tokeniser's spaces before punctuation and clitics. The parser splits the words itself in both.

    | Measure | Tokenised | As typed | Protocol |
    |---|---|---|---|
    | Target F1 | 79.6 | 79.6 | Every word of the target must match. By its first word alone, 80.1. |
    | Frame accuracy, given the lexical unit | 91.5 | 91.5 | All targets, unambiguous ones too. The unit's commonest frame in the training documents gets 86.5. |
    | Frame accuracy, given the target only | 90.8 | 90.8 | No lemma or part of speech is given, and any frame may be chosen. |
    | Frame F1 from text | 72.4 | 72.4 | Target and frame must both match. |
    | Element F1, given the frame | 76.8 | 76.8 | Exact span and role, unweighted. Each piece of a filler counts. Null instantiations, and frames whose roles nobody marked (UNANN), are left out. |
    | Element F1 from text | 55.7 | 55.7 | Target, frame, role and span must all match. Roles found for an UNANN frame count as wrong. |

    Published figures differ in these choices: some weight core roles more, and some give credit for part of a span.

    On the test split of UD English EWT, from raw sentences. As in the CoNLL 2018 shared task, these are F1 scores in which
    a wrongly split word is wrong in everything. Punctuation counts, and subtypes of labels do not.

    | Words | Parts of speech | Lemmas | Unlabelled attachment | Labelled attachment |
    |---|---|---|---|---|
    | 99.0 | 96.3 | 96.0 | 91.5 | 89.4 |

    ### Calibration

    Scores are fitted on FrameNet's dev documents. This is how often they are right on the test documents. The first row is
    not a clean test, since these documents had a part in the choice of its formula.

    | Right, of those scored near | 0.4 | 0.5 | 0.6 | 0.7 | 0.8 | 0.9 | 1.0 |
    |---|---|---|---|---|---|---|---|
    | Frames from text | 36% of 890 | 46% of 1200 | 63% of 1270 | 70% of 1276 | 81% of 1341 | 87% of 1399 | 90% of 534 |
    | Frames of given targets | 43% of 30 | 49% of 257 | 50% of 252 | 70% of 334 | 75% of 401 | 90% of 794 | 99% of 4645 |
    | Elements of given frames | 37% of 398 | 46% of 999 | 54% of 996 | 63% of 925 | 76% of 1236 | 87% of 2160 | 97% of 3734 |

    ### Speed and memory

    The manual's page on speed, `docs/scale.md`, times the parser beside a bare encoder, and scores it in 8 bits. The command
    above also prints the time and memory of `framesem parse --file` on 500 and on 5,000 sentences.

    ### Events

    ```sh
    python -m benchmarks.parsing.events --propbank propbank/ewt-test.jsonl --half report
    ```

    On the 2,058 test sentences of PropBank's EWT, from raw sentences. *Rules* is the baseline: it maps this parser's
    dependencies to roles, and takes each word's first sense. An argument is right if its label and its exact span are, in
    all its pieces. Modifiers count, and relative pronouns (`R-`) do not. Verbs include the copula and auxiliaries.

    | | Verbs | Rules | Nouns | Rules | Adjectives | Rules |
    |---|---|---|---|---|---|---|
    | Argument F1, from text | 83.3 | 62.7 | 67.9 | 41.5 | 77.4 | 43.0 |
    | Argument F1, given the predicates | 83.8 | 63.0 | 72.0 | 47.6 | 82.7 | 51.6 |
    | Predicate F1 | 98.7 | 95.5 | 93.2 | 77.3 | 90.6 | 37.1 |
    | Roleset accuracy, given the predicates | 93.5 | 79.2 | 93.6 | 80.3 | 94.5 | 80.5 |

    The plain fields, on 100 model-labelled sentences of news, tickets, notes and posts that were kept out of tuning. Texts
    must match exactly. Both columns derive the fields by the same code. These sentences are short and plain, and on them
    the heads do no better than the rules, beyond chance.

    | | Events | Rules |
    |---|---|---|
    | Main verb found | 100 | 100 |
    | Agent and patient both right | 95 | 91 |
    | `negated` right | 100 | 100 |

    On 500 of the test sentences, all layers take 1.23 times the CPU time of frames and syntax (one thread of an AMD EPYC).

    ### Entities

    ```sh
    python -m benchmarks.parsing.entities --gum gum/coref-test.jsonl --gap gap/validation.tsv
    ```

    From raw text, on GAP's 454 validation examples and on the 12 test documents of OntoGUM's openly licensed genres.
    *Rules* links this parser's mentions to the nearest noun that agrees, and by string match. The CoNLL-2012 scores are
    scorch's, on exact spans. OntoGUM keeps relative clauses and appositions inside a mention, so we first widen ours to
    their subtrees.

    | | Entities | Rules |
    |---|---|---|
    | GAP F1 | 76.5 | 52.0 |
    | GAP precision | 81.3 | 65.5 |
    | OntoGUM CoNLL F1 | 56.3 | 44.4 |
    | The same, with spans not widened | 50.2 | 39.6 |
    | OntoGUM MUC precision | 72.1 | 49.3 |

    On four of those documents, entities multiply the CPU time of the other layers by 1.02, or by 0.99 if each paragraph
    is a text. A document with ten times the words takes 8.3 times as long, since its batches are fuller. These are from
    one thread of a busy AMD EPYC.
  training: |
    It is distilled from the twelve-layer parser of release 0.1.0, whose recipe is `frame_parser.json`. On the test sets
    above, that teacher has a frame F1 of 72.1, a role F1 of 55.3, an LAS of 89.4, 83.9 for verbs' arguments and 79.7 on GAP. The student
    learns from the gold labels, and from the teacher's outputs and word states on every sentence.

    | Data | Sentences | Passes in an epoch | By | Terms |
    |---|---|---|---|---|
    | FrameNet 1.7, the training documents | 3,415 | 3 | Baker, Fillmore and Lowe (1998), and FrameNet's annotators | CC BY 3.0 |
    | FrameNet 1.7, the exemplars | 173,116 | 0.25 | the same | CC BY 3.0 |
    | UD English EWT, the training split | 12,544 | 1 | Silveira et al. (2014), and the treebank's contributors | CC BY-SA 4.0 |
    | PropBank's labels on that split | 12,515 | 2 | Palmer, Gildea and Kingsbury (2005), Pradhan et al. (2022), and PropBank's annotators | CC BY-SA 4.0 |
    | GUM's syntax, 84 training documents | 3,707 | 2 | Zeldes (2017), and GUM's annotators | CC BY 4.0; texts CC BY and CC BY-SA |
    | Plain sentences, which the teacher labels | 46,216 | 1 | Open corpora, which `NOTICE` credits | |
    | Entities only: OntoGUM, the same documents | 3,707 | 1 | Zhu, Pradhan and Zeldes (2021), and GUM's annotators | CC BY 4.0 |
    | Entities only: GAP's development file | 2,000 passages | 1 | Webster et al. (2018) | Apache-2.0 |
    | Entities only: model-written news, reports, minutes and emails, filled with random names | 620 passages | 1 | this project | |

    No sentence of FrameNet's dev or test documents is among them. The run covers about two thirds of an epoch, with one seed.
    Its schedule was shortened twice on the way, so the settings below give a like parser, and not the same one.

    The teacher had all the exemplars, and the examples of PropBank's rolesets. It was trained on an H100, with a rate that
    decayed by time, and its heads for events came last, on the frozen encoder. `frame_parser.json` is untried at full size.

    The head for entities was trained last, on the frozen student, by `python -m maintenance.entities.train`, with
    one seed. Its settings were chosen on OntoGUM's dev documents and a held-out third of its training documents. A lower
    threshold raised F1 there, but linked more pronouns wrongly, and is not used.
  limits: |
    - English only. FrameNet's documents are mostly news, letters and travel guides; accuracy on other text is unmeasured.
    - It marks what FrameNet's annotators would, and they pass over some words. So a plain verb can go without a frame, and
      a word that FrameNet lacks usually does. Give such a word as a target to get its best frame.
    - Each frame is chosen from FrameNet's 1,221, however poorly it fits. Mind the score.
    - Roles are words of the same sentence. Omitted roles are not reported.
    - The encoder reads a sentence at a time, so a pronoun is linked by agreement, syntax and distance more than by sense.
      Where two people of one gender fit, about one link in five is wrong. Entities do not include events.
    - An event that is not `negated` need not have happened: it may be wished, denied or asked about.
    - Events build on the syntax. Where that takes a verb for a noun, the roles go wrong.
