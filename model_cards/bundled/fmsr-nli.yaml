measured_weights: "bff157755f842151"
recipe: fmsr_nli.json
datasets: [stanfordnlp/snli]
results:
  - [stanfordnlp/snli, test, accuracy, 0.9161]
sections:
  summary: |
    Given two English texts, it says whether the first entails the second, contradicts it, or does neither, and it minds who
    does what to whom. It is FMSR on a frozen nli-deberta-v3-xsmall, with a small branch that compares each word's syntactic
    role in the two texts. It is the default of `framesem match`, and `framesem export fmsr-nli FOLDER` writes it out.
  results: |
    **It is a little surer than its encoder of who did what, and names the difference. On ordinary inference it is no better
    and no worse.** From one run of `python -m benchmarks.matching.fmsr_nli DATA_FOLDER --half report`, and one seed:

    | Accuracy | Pairs | fmsr-nli | Its encoder, untrained | McNemar's p |
    |---|---|---|---|---|
    | SNLI test | 9,824 | 91.61 | 91.64 | 0.79 |
    | Revised SNLI, the second halves | 400 | 78.00 | 78.00 | 1 |
    | Wikipedia NLI dev | 4,978 | 83.41 | 83.37 | 0.9 |
    | **Model-labelled: entailed or not** | | | | |
    | Converses | 40 | 85 | 82 | |
    | From and to | 30 | 100 | 97 | |
    | Passives | 30 | 97 | 97 | |
    | Those three, whose verbs the synthetic pairs leave out | 100 | 93 | 91 | |
    | Swaps | 30 | 100 | 100 | |
    | Opposites | 35 | 100 | 100 | |
    | Negation | 35 | 100 | 100 | |

    Wikipedia NLI is not a clean test: half of it served to choose the training pairs. The model-labelled sets are too small
    to tell the two models apart, and on their dev half the fourth row is 90 against 92.
  training: |
    The model starts with its encoder's logits, and the encoder stays frozen. The branch and the output layer learn from
    these pairs, none of which is of revised SNLI.

    | Pairs | What they are |
    |---|---|
    | 8,917 | Model-labelled: rules made them from the parses of open corpora and of templates |
    | 5,413 | SNLI's training split, which the encoder had already seen |
    | 4,472 | The Wikipedia pairs of Bowman and others (2020) that the encoder gets right. With the others too, the model was worse than its encoder on that corpus's dev pairs. |
  limits: |
    - The order of the texts matters. Entailment is not paraphrase: for duplicates, use `fmsr-same`.
    - SNLI is made from captions of photographs. It calls two unrelated scenes a contradiction, and so may this model.
      It also holds social stereotypes.
    - It reads no frames, and misses some converses, where two verbs tell of one event from its two sides.
