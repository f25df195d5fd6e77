measured_weights: "b4ef989d5b257753"
recipe: fmsr_nli.json
datasets: [stanfordnlp/snli]
results: []
sections:
  summary: |
    Given two English texts, it says whether the first entails the second, contradicts it, or does neither, and it minds who
    does what to whom. It is FMSR on a frozen nli-deberta-v3-xsmall, with a small branch that compares the texts' events and
    frames. It is the default of `framesem match` and `framesem check`, and `framesem export fmsr-nli FOLDER` writes it out.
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
