measured_weights: "c3b940fc3829cf19"
recipe: frame_parser.json
datasets: [universal-dependencies/universal_dependencies]
results:
  - [FrameNet 1.7, test, target_f1, 0.794]
  - [FrameNet 1.7, test, frame_accuracy_given_target, 0.906]
  - [FrameNet 1.7, test, element_f1_given_frame, 0.767]
  - [FrameNet 1.7, test, element_f1_from_text, 0.553]
  - [UD English EWT, test, labelled_attachment, 0.894]
  - [PropBank EWT, test, verb_argument_f1, 0.839]
  - [GAP, validation, f1, 0.797]
  - [OntoGUM, test, conll_f1, 0.569]
sections:
  summary: |
    It finds FrameNet 1.7 frames and their roles, PropBank events, entities and Universal Dependencies syntax in raw English text.
    One pass of all-MiniLM-L12-v2, with a low-rank update, feeds all its heads. It is the parser that comes with
    framesem, and `framesem export parser FOLDER` writes it out.
  results: |
    The figures for frames and syntax come from one command in the framesem repository. They are without events, and
    were measured while a bare preposition could still fill a role.

    ```sh
    python -m benchmarks.parsing.frame_parser --framenet runs/framenet --treebank en_ewt-ud-test.conllu --split test
    ```

    ### Accuracy

    On FrameNet's 23 standard test documents: the 1,354 sentences that have a frame. *As typed* is the same text with curly
    quotes, and without the tokeniser's spaces before punctuation and clitics. The parser splits the words itself in both.

    | Measure | Tokenised | As typed | Protocol |
    |---|---|---|---|
    | Target F1 | 79.4 | 79.4 | Every word of the target must match. By its first word alone, 79.9. |
    | Frame accuracy, given the lexical unit | 91.5 | 91.5 | All targets, unambiguous ones too. The unit's commonest frame in the training documents gets 86.5. |
    | Frame accuracy, given the target only | 90.6 | 90.6 | No lemma or part of speech is given, and any frame may be chosen. |
    | Frame F1 from text | 72.1 | 72.1 | Target and frame must both match. |
    | Element F1, given the frame | 76.7 | 76.7 | Exact span and role, unweighted. Each piece of a filler counts. Null instantiations, and frames whose roles nobody marked (UNANN), are left out. |
    | Element F1 from text | 55.3 | 55.3 | Target, frame, role and span must all match. Roles found for an UNANN frame count as wrong. |

    Published figures differ in these choices: some weight core roles more, and some give credit for part of a span.

    On the test split of UD English EWT, from raw sentences. As in the CoNLL 2018 shared task, these are F1 scores in which
    a wrongly split word is wrong in everything. Punctuation counts, and subtypes of labels do not.

    | Words | Parts of speech | Lemmas | Unlabelled attachment | Labelled attachment |
    |---|---|---|---|---|
    | 99.0 | 96.2 | 95.8 | 91.7 | 89.4 |

    ### Calibration

    Scores are fitted on FrameNet's dev documents. This is how often they are right on the test documents. The first row is
    not a clean test, since these documents had a part in the choice of its formula.

    | Right, of those scored near | 0.4 | 0.5 | 0.6 | 0.7 | 0.8 | 0.9 | 1.0 |
    |---|---|---|---|---|---|---|---|
    | Frames from text | 33% of 721 | 49% of 1155 | 62% of 1249 | 70% of 1248 | 81% of 1321 | 87% of 1399 | 90% of 548 |
    | Frames of given targets | 31% of 32 | 50% of 242 | 56% of 289 | 65% of 328 | 80% of 383 | 88% of 749 | 98% of 4693 |
    | Elements of given frames | 33% of 443 | 45% of 1005 | 55% of 976 | 65% of 1020 | 76% of 1160 | 88% of 2329 | 97% of 3622 |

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
    | Argument F1, from text | 83.9 | 63.1 | 66.8 | 41.4 | 77.7 | 43.0 |
    | Argument F1, given the predicates | 84.3 | 63.3 | 72.0 | 47.4 | 82.6 | 51.6 |
    | Predicate F1 | 98.8 | 95.5 | 92.1 | 77.5 | 90.4 | 37.6 |
    | Roleset accuracy, given the predicates | 93.5 | 79.0 | 93.3 | 80.3 | 93.5 | 79.9 |

    The plain fields, on 100 model-labelled sentences of news, tickets, notes and posts that were kept out of tuning. Texts
    must match exactly. Both columns derive the fields by the same code. These sentences are short and plain, and on them
    the heads do no better than the rules, beyond chance.

    | | Events | Rules |
    |---|---|---|
    | Main verb found | 100 | 100 |
    | Agent and patient both right | 94 | 92 |
    | `negated` right | 100 | 100 |

    On 500 of the test sentences, all layers take 1.17 times the CPU time of frames and syntax (one thread of an Intel Xeon).
    Frames and words are the same with and without events in all 500.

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
    | GAP F1 | 79.7 | 52.0 |
    | GAP precision | 84.8 | 64.9 |
    | OntoGUM CoNLL F1 | 56.9 | 44.5 |
    | The same, with spans not widened | 51.5 | 39.9 |
    | OntoGUM MUC precision | 73.7 | 49.4 |

    On four of those documents, entities multiply the CPU time of the other layers by 1.02, or by 1.06 if each paragraph
    is a text. A document with ten times the words takes 7.8 times as long, since its batches are fuller. These are from
    one thread of a busy AMD EPYC.
  training: |
    | Data | Sentences | Passes in an epoch | By | Terms |
    |---|---|---|---|---|
    | FrameNet 1.7, the training documents | 3,415 | 4 | Baker, Fillmore and Lowe (1998), and FrameNet's annotators | CC BY 3.0 |
    | FrameNet 1.7, the exemplars | 173,116 | 1 | the same | CC BY 3.0 |
    | UD English EWT, the training split | 12,544 | 3 | Silveira et al. (2014), and the treebank's contributors | CC BY-SA 4.0 |
    | Events only: PropBank's labels on that split | 12,515 | 1 | Palmer, Gildea and Kingsbury (2005), Pradhan et al. (2022), and PropBank's annotators | CC BY-SA 4.0 |
    | Events only: the rolesets' examples of up to 25 words | 16,620 | 1 | the same | CC BY-SA 4.0 |
    | Entities only: OntoGUM, 84 training documents | 3,707 | 1 | Zeldes (2017), Zhu, Pradhan and Zeldes (2021), and GUM's annotators | CC BY 4.0; texts CC BY and CC BY-SA |
    | Entities only: GAP's development file | 2,000 passages | 1 | Webster et al. (2018) | Apache-2.0 |
    | Entities only: model-written news, reports, minutes and emails, filled with random names | 620 passages | 1 | this project | |

    No sentence of FrameNet's dev or test documents is among them.
    The bundled weights are from 1,593 steps with the settings below on an H100. `train_frame_parser.py` will not give the
    same ones: it decays the learning rate by step and not by time, and starts from the encoder without rounding it to 8 bits.
    Its recipe is untried at full size.

    The heads for events were then trained on the frozen encoder with release 0.1.0's `events.json` recipe, without the examples
    that repeat a dev or test sentence. The word states were cached in bfloat16, and the first 500 of the 3,365 steps ran in
    bfloat16 on a six-epoch schedule, so that recipe will not give exactly these weights.

    The head for entities (1.7 MB) was trained last, on the frozen encoder, by `python -m maintenance.entities.train`, with
    one seed. Its settings were chosen on OntoGUM's dev documents and a held-out third of its training documents. A lower
    threshold raised F1 there, but linked more pronouns wrongly, and is not used.
  limits: |
    - English only. FrameNet's documents are mostly news, letters and travel guides; accuracy on other text is unmeasured.
    - It marks what FrameNet's annotators would, and they pass over some words. So a plain verb can go without a frame, and
      a word that FrameNet lacks usually does. Give such a word as a target to get its best frame.
    - Each frame is chosen from FrameNet's 1,221, however poorly it fits. Mind the score.
    - Roles are words of the same sentence. Omitted roles are not reported.
    - The encoder reads a sentence at a time, so a pronoun is linked by agreement, syntax and distance more than by sense.
      Where two people of one gender fit, about one link in seven is wrong. Entities do not include events.
    - An event that is not `negated` need not have happened: it may be wished, denied or asked about.
    - Events build on the syntax. Where that takes a verb for a noun, the roles go wrong.
