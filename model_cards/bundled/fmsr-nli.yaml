measured_weights: "b4ef989d5b257753"
recipe: fmsr_nli.json
datasets: [stanfordnlp/snli]
results:
  - [stanfordnlp/snli, test, accuracy, 0.915]
sections:
  summary: |
    Given two English texts, it says whether the first entails the second, contradicts it, or does neither, and it minds who
    does what to whom. It is FMSR on a frozen nli-deberta-v3-xsmall, with a small branch that compares the texts' events and
    frames. It is the default of `framesem match`, and `framesem export fmsr-nli FOLDER` writes it out.
  results: |
    **It is a little surer than its encoder of who did what, and names the difference. On ordinary inference it is no better:
    the same on SNLI, and one point worse on Wikipedia's pairs.** From one run of
    `python -m benchmarks.matching.fmsr_nli DATA_FOLDER --half report`, and one seed:

    | Accuracy | Pairs | fmsr-nli | Its encoder, untrained | McNemar's p, against that | Cosine |
    |---|---|---|---|---|---|
    | SNLI test | 9,824 | 91.50 | 91.64 | 0.23 | 54.75 |
    | Revised SNLI, the second halves | 400 | 77.50 | 78.00 | 0.73 | 55.00 |
    | Wikipedia NLI dev | 4,978 | 82.38 | 83.37 | 0.004 | 44.21 |
    | **Model-labelled: entailed or not** | | | | | |
    | Converses | 40 | 85 | 82 | | 55 |
    | From and to | 30 | 100 | 97 | | 50 |
    | Passives | 30 | 100 | 97 | | 50 |
    | Those three, whose verbs the synthetic pairs leave out | 100 | 94 | 91 | | 52 |
    | Swaps | 30 | 100 | 100 | | 50 |
    | Opposites | 35 | 100 | 100 | | 66 |
    | Negation | 35 | 100 | 100 | | 80 |

    The cosine is all-MiniLM-L6-v2's, at the thresholds that suit each set best. The model-labelled sets are too small to
    tell the first two models apart.
  training: |
    The model starts with its encoder's logits, and the encoder stays frozen. The branch and the output layer learn from
    15,687 pairs. Of them, 8,911 are model-labelled: rules made them from the parses of open corpora and of templates. The rest
    are from the Wikipedia pairs of Bowman and others (2020) and from SNLI's training split, which the encoder had already
    seen. No revised SNLI pair is among them.
  limits: |
    - The order of the texts matters. Entailment is not paraphrase: for duplicates, use `fmsr-same`.
    - SNLI is made from captions of photographs. It calls two unrelated scenes a contradiction, and so may this model.
      It also holds social stereotypes.
    - It misses converses that FrameNet does not relate, such as "own" and "belong to", and swaps round a preposition of
      place, such as "A stands behind B".
