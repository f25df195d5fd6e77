measured_weights: "74dbdfeea002dc75"
recipe: ssmrc_events.json
datasets: [mctest, ehovy/race, dream]
results:
  - [MC160, test, accuracy, 0.883]
  - [MC500, test, accuracy, 0.882]
sections:
  summary: |
    Given an English passage, a question and two options or more, it chooses an option. It is SS-MRC on Flan-T5-base, with
    syntax, frames and events from the framesem parser. It is the default of `framesem answer`, and
    `framesem export ssmrc-mctest FOLDER` writes it out.
  results: |
    **On the public sets, its gain over Flan-T5 comes from asking for an option's letter, not from training or frames.**
    Events pay on questions made to swap roles, which the same parser made. On model-labelled questions about roles, the
    gain is within chance. The paper has 87.2 on MC160 and 86.7 on MC500, with BERT.

    ```sh
    python -m benchmarks.reading.ssmrc_mctest MCTEST_FOLDER race_middle/validation.jsonl dream/dev.json --split test
    ```

    Below are accuracies, with 95% Wilson intervals. Each p is against SS-MRC, from a paired permutation test over passages.
    "Untrained" is Flan-T5-base as published, scored by the likelihood of an option's words or of its letter. The two
    controls are this model: with the fusion and the event matches at zero, but for three that only compare words; and with
    its role and dependency labels shuffled. The synthetic questions come from test stories, with verbs left out of training.
    The RACE and DREAM rows helped to choose the letters, so they are not tests.

    |  | Questions | SS-MRC | Untrained, by words | Untrained, by letter | Structure off | Labels shuffled |
    | --- | --- | --- | --- | --- | --- | --- |
    | MC160 test | 240 | 88.3 (83.7–91.8) | 85.4, p 0.17 | 88.8, p 1.00 | 88.8, p 0.99 | 89.6, p 0.37 |
    | MC500 test | 600 | 88.2 (85.3–90.5) | 86.3, p 0.18 | 88.2, p 1.00 | 88.2, p 1.00 | 87.7, p 0.55 |
    | RACE-middle dev | 600 | 75.2 (71.6–78.5) | 71.0, p < 0.01 | 75.0, p 1.00 | 76.0, p 0.22 | 74.7, p 0.61 |
    | DREAM dev | 600 | 73.3 (69.7–76.7) | 68.8, p 0.02 | 73.2, p 1.00 | 73.2, p 1.00 | 73.5, p 1.00 |
    | Synthetic role swaps, test | 149 | 83.9 (77.2–88.9) | 69.1, p < 0.01 | 72.5, p < 0.01 | 75.2, p < 0.01 | 69.1, p < 0.01 |
    | Model-labelled, report | 80 | 81.2 (71.3–88.3) | 75.0, p 0.27 | 78.8, p 0.50 | 78.8, p 0.50 | 80.0, p 1.00 |

    The same run gives the expected calibration error in points, the accuracy on the questions that it is surest of, and
    what each `--min-score` keeps. "Untrained" is by letter, and its error is a little lower. Both err more beyond MCTest.

    |  | Calibration error | Surest 90% | Surest 80% | Surest 60% | Score ≥ 0.6 | Score ≥ 0.8 | Score ≥ 0.9 |
    | --- | --- | --- | --- | --- | --- | --- | --- |
    | MC500 test | 3.4 | 92.8 | 96.5 | 99.2 | 92.6 on 90% | 96.6 on 80% | 97.3 on 73% |
    | The same, untrained | 2.6 | 92.8 | 95.8 | 98.9 | 92.9 on 89% | 95.8 on 80% | 96.9 on 71% |
    | RACE-middle dev | 6.0 | 80.6 | 84.4 | 91.1 | 85.0 on 79% | 91.2 on 62% | 93.9 on 52% |
    | The same, untrained | 5.3 | 80.2 | 84.2 | 91.7 | 85.2 on 78% | 91.8 on 61% | 93.7 on 50% |
    | DREAM dev | 8.0 | 76.9 | 82.3 | 88.1 | 82.5 on 80% | 88.1 on 60% | 91.9 on 47% |
    | The same, untrained | 7.2 | 77.6 | 81.5 | 87.5 | 82.1 on 78% | 88.0 on 58% | 92.5 on 44% |

    `python -m benchmarks.speed.reader mc500.train.tsv` times a question with four options on a passage of 300 words, from
    raw text. This is one thread of an AMD EPYC, with another job on the other. `framesem answer` peaked at 1,749 MB.

    | | Seconds | SS-MRC takes, times that |
    |---|---|---|
    | Stock Flan-T5-base, by words: a decoder row for each option | 2.44 | 1.07 |
    | Stock Flan-T5-base, by letter: one generated token | 1.76 | 1.48 |
    | SS-MRC, parsing included | 2.61 | |
  training: |
    `maintenance/train_ssmrc_mctest.py` trains the fusion branch and the event score, and through LoRA the decoder and the
    encoder's three upper layers, in about 80 minutes on one core. It reads 240 questions of RACE-middle (Lai and others 2017)
    and 320 of DREAM (Sun and others 2019), then the 1,480 of MCTest (Richardson, Burges and Renshaw 2013). About 440
    questions made from MCTest's training stories are spread over both stages. The temperature is fitted on MCTest's dev
    questions. There was one seed.

    Flan-T5 had already been trained on RACE and DREAM. It had not been on MCTest's questions, but had on CoQA, which asks
    others about MCTest's stories, test stories included. So these figures may flatter it, and are not comparable with the
    paper's.
  limits: |
    - English only. MCTest is stories for young children.
    - It is weaker when the answer must be worked out, by counting or from outside knowledge, and can then be confidently
      wrong. Told that Mia lent Leo her bicycle and took the bus, it says that Leo went by bus.
