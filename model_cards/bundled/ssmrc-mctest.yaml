measured_weights: "8a6aa1ab22481597"
recipe: ssmrc_mctest.json
datasets: [mctest, ehovy/race, dream]
results:
  - [MC160, test, accuracy, 0.854]
  - [MC500, test, accuracy, 0.867]
sections:
  summary: |
    Given an English passage, a question and two options or more, it chooses an option. It is SS-MRC on Flan-T5-base, with
    syntax and frames from the framesem parser. It is the default of `framesem answer`, and
    `framesem export ssmrc-mctest FOLDER` writes it out.
  results: |
    **The accuracy is Flan-T5's. Neither our training nor the frames add more than chance would.** The paper has 87.2 on
    MC160 and 86.7 on MC500, with BERT.

    Below are accuracies, with 95% Wilson intervals and McNemar's p against SS-MRC. "Untrained" is Flan-T5-base as
    published, and "No fusion" is the same training `--without syntax frames`. MCTest marks whether a question needs one
    sentence or several. In the last row, each story ends a passage of other stories.

    ```sh
    python -m benchmarks.reading.ssmrc_mctest MCTEST_FOLDER race_middle/validation.jsonl dream/dev.json \
        --control runs/no-fusion --split test
    ```

    | | Questions | Untrained | No fusion | SS-MRC | p, untrained | p, no fusion |
    |---|---|---|---|---|---|---|
    | MC160 test | 240 | 85.4 (80.4–89.3) | 85.0 (79.9–89.0) | 85.4 (80.4–89.3) | 1.00 | 1.00 |
    | MC160 test, one | 112 | 92.0 (85.4–95.7) | 92.0 (85.4–95.7) | 92.0 (85.4–95.7) | 1.00 | 1.00 |
    | MC160 test, multiple | 128 | 79.7 (71.9–85.7) | 78.9 (71.0–85.1) | 79.7 (71.9–85.7) | 1.00 | 1.00 |
    | MC500 test | 600 | 86.3 (83.4–88.9) | 86.5 (83.5–89.0) | 86.7 (83.7–89.2) | 0.69 | 1.00 |
    | MC500 test, one | 272 | 92.3 (88.5–94.9) | 93.0 (89.3–95.5) | 92.6 (88.9–95.2) | 1.00 | 1.00 |
    | MC500 test, multiple | 328 | 81.4 (76.8–85.2) | 81.1 (76.5–85.0) | 81.7 (77.2–85.5) | 1.00 | 0.50 |
    | RACE-middle dev | 600 | 71.0 (67.2–74.5) | 71.2 (67.4–74.6) | 72.0 (68.3–75.4) | 0.15 | 0.23 |
    | DREAM dev | 600 | 68.8 (65.0–72.4) | 70.3 (66.6–73.8) | 69.5 (65.7–73.1) | 0.39 | 0.23 |
    | MC500 dev | 200 | 87.5 (82.2–91.4) | 88.5 (83.3–92.2) | 88.5 (83.3–92.2) | 0.50 | 1.00 |
    | MC500 dev, ending 3,000 words | 200 | 83.0 (77.2–87.6) | 85.0 (79.4–89.3) | 84.0 (78.3–88.4) | 0.50 | 0.50 |

    `python -m benchmarks.speed.reader mc500.train.tsv` times a question with four options on a passage of 300 words, from
    raw text. This is one thread of an AMD EPYC, with another job on the other. `framesem answer` peaked at 2,295 MB.

    | | Seconds | SS-MRC takes, times that |
    |---|---|---|
    | Flan-T5-base as transformers runs it, with a decoder row for each option | 2.27 | 1.11 |
    | Flan-T5-base as we run it, with the options in one row | 1.69 | 1.48 |
    | SS-MRC, parsing included | 2.51 | |
  training: |
    `maintenance/train_ssmrc_mctest.py`, with `--bf16 --use_cpu`, trains the fusion branch, and the decoder through LoRA. The
    encoder is frozen. It uses the 1,480 training questions of MCTest (Richardson, Burges and Renshaw 2013), and the first
    200 each of RACE-middle (Lai and others 2017) and DREAM (Sun and others 2019).

    Flan-T5 had already been trained on RACE and DREAM. It had not been on MCTest's questions, but had on CoQA, which asks
    others about MCTest's stories, test stories included. So these figures may flatter it, and are not comparable with the
    paper's.
  limits: |
    - English only. MCTest is stories for young children.
    - It is weaker when the answer must be worked out from several sentences, and can then be confidently wrong. Told that
      Mia lent Leo her bicycle and took the bus, it says that Leo went by bus.
