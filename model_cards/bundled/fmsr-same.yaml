measured_weights: "ec59b2bd301b36f5"
recipe: fmsr_same_adapters.json
datasets: [PolyAI/banking77, clinc/clinc_oos]
results:
  - [PAWS-Wiki, dev, accuracy, 0.832]
  - [Quora Question Pairs, test, accuracy, 0.791]
sections:
  summary: |
    Given two English texts, it says whether they say or ask the same, and it minds who does what to whom. The score is the
    same whichever comes first. It is FMSR on nli-deberta-v3-xsmall, which reads the pair both ways round, with a small branch
    that compares each word's syntactic role in the two texts. It is the default of `framesem dedupe`, and
    `framesem export fmsr-same FOLDER` writes it out.
  results: |
    **It is 8 points of AUC above its untrained encoder where the same words come in other roles, and 1.6 above on Quora's
    questions.** On those, models that were trained on Quora's pairs are better: the embedder below, and `fmsr-qqp`. From one
    run of `python -m benchmarks.matching.fmsr_same DATA_FOLDER --half report`, and one seed:

    | AUC (and % right) | Pairs | fmsr-same | Untrained DeBERTa | Cosine |
    |---|---|---|---|---|
    | PAWS-Wiki, the second half of dev | 4,000 | 91.5 (83.2) | 83.8 (71.9) | 63.7 (61.9) |
    | QQP, the first test pairs | 3,000 | 85.8 (79.1) | 84.2 (70.3) | 87.6 (79.6) |
    | Role swaps and converses, model-labelled | 130 | 99.5 (96.9) | 97.3 (93.8) | 49.8 (56.2) |
    | Opposites and negation, model-labelled | 70 | 100 (100) | 100 (100) | 76.2 (72.9) |
    | Swaps from templates | 320 | 100 (99.4) | 99.6 (90.0) | 43.7 (55.6) |

    The untrained DeBERTa's score is its probability of entailment, from the mean logits of both orders. The cosine is
    all-MiniLM-L6-v2's, at the threshold that suits each set best. The others are judged at 0.5.

    0.5 is a sound threshold: each set's own best one would gain nothing on PAWS, and 0.2 points on QQP. The mean gap between
    a score and the share of duplicates at that score is 6.9 points on QQP, and 11.7 on PAWS.
  training: |
    The model starts with its encoder's logit for entailment. First the encoder is frozen, and the branch and the output layer
    learn from the pairs below (`fmsr_same.json`). Then the encoder learns too, through LoRA, from two fifths of them, with the
    settings below. No QQP, PAWS, MRPC, RACE or DREAM is among them. QQP's and PAWS's dev pairs served to choose the mix.

    | Pairs | What they are |
    |---|---|
    | 8,917 | Model-labelled: rules made them from the parses of open corpora and of templates |
    | 5,413 | Requests of BANKING77 and CLINC150, each beside a near one of the same intent or of another |
    | 8,240 | Model-labelled support tickets, which a language model wrote |
    | 7,066 | Model-labelled questions and statements, likewise |
    | 1,489 | Those questions, each beside one on a related topic |

    The near texts were found with all-MiniLM-L6-v2, which has seen Quora's questions. The encoder was trained on SNLI and MultiNLI.
  limits: |
    - 0.5 suits pairs of which about half are duplicates. Where few are, or a wrong hit is costly, raise it.
    - It is better at telling near misses apart than at seeing one request in two customers' very different words.
    - It does not read emoji: "ok 👍" and "ok 👎" are duplicates to it.
    - Its sense of "the same" is that of a help desk: two requests that one answer would serve. Details may differ.
