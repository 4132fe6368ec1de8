title: spacy-factuality
description: >-
  `spacy project run train` trains both components and evaluates them. It needs no network. See docs/training.md.

vars:
  name: custom  # of the folders under corpus/ and training/
  train: assets/starter/train.jsonl  # in any format that `convert` reads
  dev: assets/starter/dev.jsonl
  config: configs/cnn.cfg  # or configs/transformer.cfg, or configs/finetune.cfg
  gpu: -1  # the number of a GPU, or -1 for the CPU

directories: [corpus, training]

workflows:
  train: [convert, fit, evaluate]

commands:
  - name: convert
    help: Check the gold data and convert it to spaCy's format
    script:
      - python -m spacy_factuality convert "${vars.train}" "corpus/${vars.name}/train.spacy"
      - python -m spacy_factuality convert "${vars.dev}" "corpus/${vars.name}/dev.spacy"
    deps: ["${vars.train}", project.yml, "${vars.dev}"]  # Two variables side by side would be joined into one path.
    outputs: ["corpus/${vars.name}/train.spacy", "corpus/${vars.name}/dev.spacy"]

  - name: fit
    help: Train the encoder and both components together
    script:
      - >-
        python -m spacy train "${vars.config}" --output "training/${vars.name}" --gpu-id ${vars.gpu}
        --paths.train "corpus/${vars.name}/train.spacy" --paths.dev "corpus/${vars.name}/dev.spacy"
    deps: ["${vars.config}", "corpus/${vars.name}/train.spacy", "corpus/${vars.name}/dev.spacy"]
    outputs: ["training/${vars.name}/model-best"]

  - name: evaluate
    help: Score the trained pipeline on the dev data
    script:
      - python -m spacy_factuality evaluate "training/${vars.name}/model-best" "corpus/${vars.name}/dev.spacy"
    deps: ["training/${vars.name}/model-best", "corpus/${vars.name}/dev.spacy"]
    no_skip: true

  - name: export
    help: Write `base` as the ordinary pipeline that configs/finetune.cfg starts from
    script:
      - python -c "import spacy; spacy.blank('xx').add_pipe('factuality').export('training/exported')"
    outputs: [training/exported]
