measured_weights: "3eacdbf0d241e310"
recipe: fmsr_qqp.json
datasets: [quora]
results:
  - [Quora Question Pairs, test, accuracy, 0.8613]
sections:
  summary: |
    Given two English questions or sentences, it says whether they are duplicates, and it minds who does what to whom. The
    score is the same whichever comes first. It is a grounded FMSR on nli-MiniLM2-L6-H768, with frames from the framesem
    parser. `framesem export fmsr-qqp FOLDER` writes it out. For new work, use `fmsr-same`.
  results: |
    **On ordinary questions the frame branch adds nothing. It helps where the same words come in another order.** The
    baselines are `cross-encoder/ms-marco-MiniLM-L6-v2` trained on the same Quora pairs, plain and with random word swaps.
    That encoder is narrower than this model's and has not learned NLI, so the gap to them is not all from frames.

    | | fmsr-qqp | With its frame branch zeroed | Plain baseline | Word-swap baseline |
    |---|---|---|---|---|
    | QQP test, 10,000 pairs: accuracy | 86.13 | 86.15 | 85.66 | 82.55 |
    | The same: AUC | 93.50 | 93.51 | 92.98 | 90.16 |
    | PAWS-Wiki, the last 4,000 dev pairs: AUC | 69.18 | 63.75 | 53.65 | 49.96 |
    | The same: accuracy | 56.97 | 51.05 | 44.02 | 52.33 |
    | Probe: "A chased B" is not "B chased A" | 100 | 100 | 5 | 100 |
    | "from A to B" is not "from B to A" | 100 | 100 | 0 | 100 |
    | "from A to B" is "to B from A" | 100 | 100 | 100 | 0 |
    | "A chased B" is "B was chased by A" | 100 | 100 | 98 | 100 |
    | "A chased B" is not "A was chased by B" | 100 | 100 | 2 | 0 |
    | A moved time changes nothing | 100 | 100 | 100 | 80 |
    | "A sold B a car" is "B bought a car from A" | 100 | 100 | 100 | 100 |
    | "A sold B a car" is not "A bought a car from B" | 100 | 95 | 0 | 0 |

    The table is with release 0.1.0's parser. Today's gives an accuracy of 86.6 on the first 3,000 test pairs, and that one 86.7.
    Each model is from one seed. A probe row has 40 pairs from a template. None was trained on, but the first six kinds are
    those that the training rewrites teach, and the probe guided those rules, so it shows only that they were learned.

    ```sh
    files="--train_file qqp/train.jsonl --validation_file qqp/validation.jsonl --bf16 --use_cpu"
    python examples/run_glue_fmsr.py examples/recipes/qqp_baseline.json $files --output_dir runs/plain
    python examples/run_glue_fmsr.py examples/recipes/qqp_baseline.json $files --output_dir runs/words --synthetic_pairs words
    python -m benchmarks.matching.fmsr_qqp qqp/test.jsonl paws_wiki/dev.tsv --half second --bf16 --baselines runs/plain runs/words
    ```
  training: |
    The encoder learns through LoRA, for one epoch, from 40,385 of Quora's pairs (Iyer, Dandekar and Csernai 2017) and
    10,096 model-labelled ones. Each of those is a text of Quora, MRPC or the STS Benchmark beside a rewrite of it that
    rules made from its frames. No PAWS row is among them. The threshold is from 3,000 dev pairs of Wang, Hamza and Florian
    (2017), half of them duplicates.
  limits: |
    - Long sentences with words out of place are still hard: on PAWS its accuracy is about that of always saying no. For
      such texts, choose a threshold on your own labelled pairs.
    - The threshold suits pairs of which half are duplicates. Where few are, raise it.
    - 28% of the test pairs share a question with a training pair, as in any split of QQP.
