title: spacy-factuality
description: >-
  `spacy project run train` trains both components and evaluates them. It needs no network. See docs/training.md.

vars:  # Write paths with /, on Windows too: `spacy project` reads a backslash as an escape.
  name: custom  # of the folders under corpus/ and training/
  train: assets/starter/train.jsonl  # in any format that `convert` reads
  dev: assets/starter/dev.jsonl
  config: configs/cnn.cfg  # or configs/transformer.cfg, configs/finetune.cfg or configs/finetune-claims.cfg
  gpu: -1  # the number of a GPU, or -1 for the CPU
  corpora: assets/corpora  # the public corpora: downloaded here unless they are there already
  dlef: assets/corpora/dlef/english.xml  # your copy of DLEF: see docs/papers.md
  dlef_setting: english  # or chinese, or frozen: a file in configs/papers/settings
  dlef_systems: ulgn  # files in configs/papers/systems, with commas between them
  ablations: ulgn,no-attention,gcn,max-pool,document,gat,layers-1,layers-3,maxent-vote,bilstm-att,att-adv
  overrides: --system.seed 0  # for the configs of `dlef` and `ablations`
  results: training  # where those two write

directories: [corpus, training]

workflows:
  train: [convert, fit, evaluate]
  base: [corpora, mix, base-mentions, base-verdicts]
  small: [corpora, mix, small-mentions, small-verdicts]
  claims: [corpora, claims-mix, claims-first, claims-further]
  fact: [fact-data, fact-network, fact-transformer, fact-answers, fact-table]
  ablations: [corpora, compare-fnc1]

# A command with quotes runs through `training.step`, which takes them off on Windows.
commands:
  - name: convert
    help: Check the gold data and convert it to spaCy's format
    script:
      - >-
        python -m spacy_factuality.training.step spacy_factuality convert
        "${vars.train}" "corpus/${vars.name}/train.spacy" --overwrite
      - >-
        python -m spacy_factuality.training.step spacy_factuality convert
        "${vars.dev}" "corpus/${vars.name}/dev.spacy" --overwrite
    deps: ["${vars.train}", project.yml, "${vars.dev}"]  # Two variables side by side would be joined into one path.
    outputs: ["corpus/${vars.name}/train.spacy", "corpus/${vars.name}/dev.spacy"]

  - name: fit
    help: Train the encoder and both components together
    script:
      - >-
        python -m spacy_factuality.training.step spacy train
        "${vars.config}" --output "training/${vars.name}" --gpu-id ${vars.gpu}
        --paths.train "corpus/${vars.name}/train.spacy" --paths.dev "corpus/${vars.name}/dev.spacy"
    deps: ["${vars.config}", "corpus/${vars.name}/train.spacy", "corpus/${vars.name}/dev.spacy"]
    outputs: ["training/${vars.name}/model-best"]

  - name: evaluate
    help: Score the trained pipeline on the dev data
    script:
      - >-
        python -m spacy_factuality.training.step spacy_factuality evaluate
        "training/${vars.name}/model-best" "corpus/${vars.name}/dev.spacy"
    deps: ["training/${vars.name}/model-best", "corpus/${vars.name}/dev.spacy"]
    no_skip: true

  - name: export
    help: Write `base` as the ordinary pipeline that configs/finetune.cfg starts from
    script:
      - python -m spacy_factuality.training.export base training/exported
    outputs: [training/exported]

  - name: corpora
    help: Download the public corpora, check them, and convert them to gold records
    script:
      - python -m spacy_factuality.training.step spacy_factuality.training.fetch "${vars.corpora}"
      - python -m spacy_factuality.training.step spacy_factuality.training.public "${vars.corpora}" corpus/public
    deps: [assets/claims]
    outputs: [corpus/public]

  - name: mix
    help: Mix the written and the public corpora into the training and dev data of the bundled models
    script:
      - python -m spacy_factuality.training.mix assets/written corpus/public corpus/mix
    deps: [assets/written, assets/fnc1-roles.tsv, corpus/public]
    outputs: [corpus/mix/mentions-train, corpus/mix/verdicts-train]

  - name: base-mentions
    help: Train the adapters and the tagger of `base`
    script:
      - python -m spacy train configs/base-mentions.cfg --output training/base-mentions --gpu-id ${vars.gpu}
    deps: [configs/base-mentions.cfg, corpus/mix/mentions-train]
    outputs: [training/base-mentions/model-best]

  - name: base-verdicts
    help: Train the document level of `base` on cached features, calibrate, and replace the bundled weights
    script:
      - python -m spacy train configs/verdicts.cfg --output training/base --gpu-id ${vars.gpu}
      - >-
        python -m spacy_factuality.training.bundle training/base/model-best corpus/mix
        spacy_factuality/trained/base --cache training/cache
    deps: [configs/verdicts.cfg, training/base-mentions/model-best, corpus/mix/verdicts-train]
    outputs: [training/base/model-best]

  - name: small-mentions
    help: Have `base` label the unlabelled training text, and train the encoder and the tagger of `small`
    script:
      - python -m spacy_factuality.training.teach base corpus/public corpus/mix/mentions-train corpus/mix/taught-train
      - python -m spacy train configs/small-mentions.cfg --output training/small-mentions --gpu-id ${vars.gpu}
    deps: [configs/small-mentions.cfg, spacy_factuality/trained/base/weights.safetensors, corpus/mix/mentions-train]
    outputs: [training/small-mentions/model-best]

  - name: small-verdicts
    help: Train the document level of `small`, calibrate, and replace the bundled weights
    script:
      - >-
        python -m spacy train configs/verdicts.cfg --output training/small --gpu-id ${vars.gpu}
        --paths.source training/small-mentions/model-best --vars.width 128 --vars.hidden_width 32
        --components.doc_factuality.max_sentences 8
      - python -m spacy_factuality.training.bundle training/small/model-best corpus/mix spacy_factuality/trained/small
    deps: [configs/verdicts.cfg, training/small-mentions/model-best, corpus/mix/verdicts-train]
    outputs: [training/small/model-best]

  - name: claims-mix
    help: Mix the labelled claims and the other corpora into the claim reader's training and dev data
    script:
      - python -m spacy_factuality.training.mix_claims assets/written corpus/public corpus/mix
    deps: [assets/written, corpus/public]
    outputs: [corpus/mix/claims-train, corpus/mix/claims-further, corpus/mix/claims-dev]

  - name: claims-first
    help: Fit the claim reader's finder, and train its adapters and head
    script:
      - python -m spacy train configs/claims.cfg --output training/claims-first --gpu-id ${vars.gpu}
    deps: [configs/claims.cfg, corpus/mix/claims-train]
    outputs: [training/claims-first/model-last]

  - name: claims-further
    help: Train the claim reader further on the hard kinds, calibrate, and replace the bundled weights
    script:
      - >-
        python -m spacy train configs/claims.cfg --output training/claims --gpu-id ${vars.gpu}
        --paths.start training/claims-first/model-last --paths.train corpus/mix/claims-further
        --training.max_steps 260 --training.eval_frequency 260 --training.optimizer.learn_rate.initial_rate 0.0004
      - >-
        python -m spacy_factuality.training.bundle training/claims/model-last corpus/mix
        spacy_factuality/trained/claims --cache training/cache
    deps: [configs/claims.cfg, training/claims-first/model-last, corpus/mix/claims-further]
    outputs: [training/claims/model-last]

  - name: dlef
    help: Run the ULGN paper's ten-fold protocol on your copy of DLEF. Run it again to resume
    script:
      - >-
        python -m spacy_factuality.training.step spacy_factuality.training.comparison folds
        "${vars.dlef}" "${vars.results}/dlef-${vars.dlef_setting}"
        --setting ${vars.dlef_setting} --systems ${vars.dlef_systems} --gpu-id ${vars.gpu} ${vars.overrides}
    no_skip: true

  - name: compare-fnc1
    help: Compare the ULGN paper's systems on FNC-1, with three seeds. Run it again to resume
    script:
      - >-
        python -m spacy_factuality.training.step spacy_factuality.training.comparison seeds
        corpus/public/fnc1-train.jsonl corpus/public/fnc1-dev.jsonl corpus/public/fnc1-test.jsonl
        "${vars.results}/ablations" --setting frozen --sentences 16
        --systems ${vars.ablations} --gpu-id ${vars.gpu} ${vars.overrides}
    deps: [corpus/public/fnc1-train.jsonl, corpus/public/fnc1-dev.jsonl, corpus/public/fnc1-test.jsonl]
    no_skip: true

  - name: fact-data
    help: Download FACT, and split its training file into train and dev texts
    script:
      - python -m spacy_factuality.training.step spacy_factuality.training.fetch "${vars.corpora}" --prefix fact/
      - >-
        python -m spacy_factuality.training.step spacy_factuality.training.fact_task prepare
        "${vars.corpora}" corpus/fact
    outputs: [corpus/fact]

  - name: fact-network
    help: Train Giudice's character network on FACT
    script:
      - python -m spacy train configs/fact-giudice.cfg --output training/fact/network --gpu-id ${vars.gpu}
    deps: [configs/fact-giudice.cfg, corpus/fact]
    outputs: [training/fact/network/model-best]

  - name: fact-transformer
    help: Fine-tune a transformer on FACT
    script:
      - python -m spacy train configs/fact-transformer.cfg --output training/fact/transformer --gpu-id ${vars.gpu}
    deps: [configs/fact-transformer.cfg, corpus/fact]
    outputs: [training/fact/transformer/model-best]

  - name: fact-answers
    help: Write both systems' answers to FACT's task 1, and the transformer's to task 2
    script:
      - >-
        python -m spacy_factuality.training.step spacy_factuality.training.fact_task answer
        training/fact/network/model-best "${vars.corpora}/fact/FACT2020test_task1_ready.xml"
        training/fact/answers/task1-network.csv
      - >-
        python -m spacy_factuality.training.step spacy_factuality.training.fact_task answer
        training/fact/transformer/model-best "${vars.corpora}/fact/FACT2020test_task1_ready.xml"
        training/fact/answers/task1-transformer.csv
      - >-
        python -m spacy_factuality.training.step spacy_factuality.training.fact_task answer
        training/fact/transformer/model-best "${vars.corpora}/fact/FACT2020test_task2_ready.xml"
        training/fact/answers/task2-transformer.csv
    deps: [training/fact/network/model-best, training/fact/transformer/model-best]
    outputs: [training/fact/answers]

  - name: fact-table
    help: Score the organisers' random baseline, the character network and the transformer on FACT's test file
    script:
      - >-
        python -m spacy_factuality.training.step spacy_factuality.training.fact_task compare
        "${vars.corpora}/fact/FACT2020test_task1_ready.xml" "${vars.corpora}/fact/FACT2020test_task1_ready.csv"
        "Random baseline=${vars.corpora}/fact/task1_baseline.csv"
        "Character network=training/fact/answers/task1-network.csv"
        "Transformer=training/fact/answers/task1-transformer.csv"
    deps: [training/fact/answers]
    no_skip: true
