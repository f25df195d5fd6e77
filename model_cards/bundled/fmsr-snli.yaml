measured_weights: "2d315db02d2f4d1e"
recipe: fmsr_snli.json
license: cc-by-sa-4.0
datasets: [stanfordnlp/snli]
results:
  - [stanfordnlp/snli, test, accuracy, 0.9129]
sections:
  summary: |
    Given two English sentences, it says whether the first entails the second, contradicts it, or does neither. It is a
    grounded FMSR on nli-MiniLM2-L6-H768, with frames from the framesem parser. It is the default of `framesem match`, and
    `framesem export fmsr-snli FOLDER` writes it out.
  results: |
    **The frames do not help here.** The model is as accurate as its encoder alone, within chance. On SNLI's 9,824 labelled
    test pairs, from `python benchmarks/fmsr_snli.py snli/test.jsonl`:

    | | Accuracy | The encoder's mistakes mended | Its right answers broken | McNemar's p |
    |---|---|---|---|---|
    | The bare encoder | 91.37 | | | |
    | fmsr-snli | 91.29 | 17 | 25 | 0.28 |
    | fmsr-snli, with the frame branch zeroed | 91.37 | 16 | 16 | 1.00 |

    In the same run, `framesem match` on one pair peaked at 1,120 MB.

    Trained alone, with no encoder, the frame branch gets 52.3 on SNLI dev, where chance is 34:

    ```sh
    python examples/run_glue_fmsr.py examples/recipes/fmsr_snli.json --without context --learning_rate 1e-3 \
        --num_train_epochs 3 --train_file snli/train.jsonl --validation_file snli/validation.jsonl
    ```
  training: |
    The classifier starts as the encoder's own, and the encoder learns through LoRA. It has one epoch of 6,000 pairs of SNLI's
    training split (Bowman, Angeli, Potts and Manning 2015, CC BY-SA 4.0) and 1,600 model-labelled ones. Each of those is a
    text of SNLI or UD English EWT beside a rewrite of it that rules made from its frames. No revised pair is among them.
    The encoder was trained on SNLI and MultiNLI, so it had already seen the first kind.
  limits: |
    - The order of the sentences matters. Entailment is not paraphrase: for duplicates, use `fmsr-qqp`.
    - SNLI is made from captions of photographs. It calls two unrelated scenes a contradiction, and so does this model.
      It also holds social stereotypes.
    - It calls "Ann sold Bo a car" and "Bo bought a car from Ann" no entailment, as its encoder does.
  terms: |
    SNLI is under CC BY-SA 4.0, and the encoder and the Python files under Apache-2.0. The parser learned from FrameNet 1.7
    (CC BY 3.0) and UD English EWT (CC BY-SA 4.0).
