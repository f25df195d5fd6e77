measured_weights: "2d315db02d2f4d1e"
recipe: fmsr_snli.json
datasets: [stanfordnlp/snli]
results:
  - [stanfordnlp/snli, test, accuracy, 0.9097]
sections:
  summary: |
    Given two English sentences, it says whether the first entails the second, contradicts it, or does neither. It is a
    grounded FMSR on nli-MiniLM2-L6-H768, with frames from the framesem parser. `framesem export fmsr-snli FOLDER` writes
    it out. For new work, use `fmsr-nli`.
  results: |
    **It has learned two kinds of role swap that its encoder misses, and pays for that with 0.4 points on SNLI.** The frames
    help through the training pairs that were made from them. The frame branch itself adds nothing. From
    `python -m benchmarks.matching.fmsr_snli snli/test.jsonl --revised premise_dev.tsv hypothesis_dev.tsv --half second --bf16`:

    | | fmsr-snli | With its frame branch zeroed | Its encoder, as published | McNemar's p, against that |
    |---|---|---|---|---|
    | SNLI test, 9,824 pairs: accuracy | 90.97 | 90.97 | 91.34 | 0.02 |
    | Revised SNLI, the second halves, 400 pairs | 77.00 | 77.25 | 75.75 | 0.30 |
    | Probe: "from A to B" is not "from B to A" | 100 | 100 | 2 | |
    | "A chased B" is not "A was chased by B" | 100 | 100 | 57 | |

    All three get the probe's plain swaps, passives and moved phrases right. A probe row has 40 pairs from a template. None was
    trained on, but these kinds are those that the training rewrites teach, so it shows only that they were learned.

    SNLI's test split took part in choosing between two candidates, so that figure may flatter this one.
  training: |
    The classifier starts as the encoder's own, and the encoder learns through LoRA. It has one epoch of 6,000 pairs of SNLI's
    training split (Bowman, Angeli, Potts and Manning 2015, CC BY-SA 4.0) and 1,600 model-labelled ones. Each of those is a
    text of SNLI or UD English EWT beside a rewrite of it that rules made from its frames. No revised pair is among them.
    The encoder was trained on SNLI and MultiNLI, so it had already seen the first kind.
  limits: |
    - The order of the sentences matters. Entailment is not paraphrase: for duplicates, use `fmsr-same`.
    - SNLI is made from captions of photographs. It calls two unrelated scenes a contradiction, and so does this model.
      It also holds social stereotypes.
    - It calls "Ann sold Bo a car" and "Bo bought a car from Ann" no entailment, as its encoder does.
