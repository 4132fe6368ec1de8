from pathlib import Path

from setuptools import find_packages, setup

BASELINES = "spacy_factuality.models.baselines"

setup(
    name="spacy-factuality",
    version="0.1.0",
    description="Says whether a text presents an event as having happened: a spaCy plugin",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.11",
    packages=find_packages(include=["spacy_factuality*"]),
    package_data={"spacy_factuality": ["py.typed", "trained/*/*", "render/*.css"]},
    install_requires=[
        "spacy>=3.8.21,<3.9",
        "spacy-transformers>=2.0.3,<3",
        "thinc>=10.0,<11",
        "torch>=2.13,<3",
        "transformers>=5.27,<6",
        "tokenizers>=0.23,<1",
        "huggingface-hub>=2.8,<3",
        "safetensors>=0.8,<1",
        "onnx>=1.24,<2",
        "onnxruntime>=1.32,<2",
        "numpy>=2.0,<3",
        "srsly>=2.5,<3",
        "typer>=0.29,<1",
        "rich>=15,<16",
        "threadpoolctl>=3.1,<4",
        "tqdm>=4.66,<5",
        "defusedxml>=0.7,<1",
    ],
    extras_require={
        "research": ["scikit-learn>=1.5,<2", "conllu>=6,<7"],
        "ray": ["ray[data]>=2.50,<3"],
        "test": ["pytest>=8", "hypothesis>=6", "pandas>=2", "ruff", "mypy", "build"],
    },
    entry_points={
        "console_scripts": ["spacy-factuality = spacy_factuality.cli:main"],
        "spacy_factories": [
            "factuality = spacy_factuality.pipeline.factuality:make_factuality",
            "token_factuality = spacy_factuality.pipeline.token_factuality:make_token_factuality",
            "doc_factuality = spacy_factuality.pipeline.doc_factuality:make_doc_factuality",
            "maxent_vote = spacy_factuality.pipeline.maxent_vote:make_maxent_vote",
        ],
        "spacy_readers": ["spacy-factuality.Corpus.v1 = spacy_factuality.training.reader:make_reader"],
        "spacy_callbacks": ["spacy-factuality.cache_features.v1 = spacy_factuality.training.cache:make_cache_callback"],
        "spacy_scorers": [
            "spacy-factuality.verdict_scorer.v1 = spacy_factuality.pipeline.verdict_scorer:make_verdict_scorer",
            "spacy-factuality.mention_scorer.v1 = spacy_factuality.pipeline.mention_scorer:make_mention_scorer",
        ],
        "spacy_architectures": [
            "spacy-factuality.SentenceEncoder.v1 = spacy_factuality.models.sentence_encoder:build_sentence_encoder",
            "spacy-factuality.MentionTagger.v1 = spacy_factuality.models.tagger:build_mention_tagger",
            "spacy-factuality.WordRNN.v1 = spacy_factuality.models.word_rnn:build_word_rnn",
            "spacy-factuality.CharacterWindows.v1 = spacy_factuality.models.character_windows:build_character_windows",
            "spacy-factuality.EventJudge.v1 = spacy_factuality.models.document:build_event_judge",
            "spacy-factuality.ULGN.v1 = spacy_factuality.models.document:build_ulgn",
            f"spacy-factuality.GCN.v1 = {BASELINES}.aggregators:build_gcn",
            f"spacy-factuality.GAT.v1 = {BASELINES}.aggregators:build_gat",
            f"spacy-factuality.SampledMaxPool.v1 = {BASELINES}.aggregators:build_sampled_max_pool",
            f"spacy-factuality.MaxPool.v1 = {BASELINES}.aggregators:build_max_pool",
            f"spacy-factuality.AttentionPool.v1 = {BASELINES}.aggregators:build_attention_pool",
            f"spacy-factuality.AttentiveLSTM.v1 = {BASELINES}.attentive_lstm:build_attentive_lstm",
            f"spacy-factuality.Adversarial.v1 = {BASELINES}.adversarial:build_adversarial",
            f"spacy-factuality.DocumentEncoder.v1 = {BASELINES}.document_encoder:build_document_encoder",
            f"spacy-factuality.MaxEnt.v1 = {BASELINES}.maxent:build_maxent",
        ],
    },
)
