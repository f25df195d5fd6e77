measured_weights: "dc5e2df1c5590846"
recipe: fmsr_same.json
datasets: [PolyAI/banking77, clinc/clinc_oos]
results: []
sections:
  summary: |
    Given two English texts, it says whether they say or ask the same, and it minds who does what to whom. The score is the
    same whichever comes first. It is FMSR on a frozen nli-deberta-v3-xsmall, which reads the pair both ways round, with a
    small branch that compares the texts' events and frames. It is the default of `framesem dedupe`, and
    `framesem export fmsr-same FOLDER` writes it out.
  training: |
    The model starts with its encoder's logit for entailment, and the encoder stays frozen. The branch and the output layer
    learn from these pairs, and from no QQP, PAWS, MRPC, RACE or DREAM. QQP's and PAWS's dev pairs served to choose the mix.

    | Pairs | What they are |
    |---|---|
    | 8,911 | Model-labelled: rules made them from the parses of open corpora and of templates |
    | 5,413 | Requests of BANKING77 and CLINC150, each beside a near one of the same intent or of another |
    | 2,970, counted twice | Model-labelled support tickets, which a language model wrote |
    | 2,418 | Model-labelled questions and statements, likewise |

    The near requests were found with all-MiniLM-L6-v2, which has seen Quora's questions. The encoder was trained on SNLI and MultiNLI.
  limits: |
    - 0.5 suits pairs of which about half are duplicates. Where few are, or a wrong hit is costly, raise it.
    - It is better at telling near misses apart than at seeing one request in two customers' very different words.
    - Its sense of "the same" is that of a help desk: two requests that one answer would serve. Details may differ.
