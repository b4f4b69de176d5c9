import type { LanguageGroup } from "../types.ts";

export interface ModelFile {
  name: string;
  size: number;
  sha256: string;
}

/** A Hugging Face repository, pinned to one commit and to the hash of each file. */
export interface ModelSpec {
  repository: string;
  /** The SPDX identifier from the model card. */
  license: string;
  revision: string;
  files: ModelFile[];
}

export type ModelTask = "reranker" | "entailment";
export type ModelCatalog = Record<LanguageGroup, Record<ModelTask, ModelSpec>>;

export const MODEL_CATALOG: ModelCatalog = {
  english: {
    reranker: {
      repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
      license: "Apache-2.0",
      revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
      files: [
        { name: "config.json", size: 794, sha256: "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc" },
        {
          name: "tokenizer.json",
          size: 711_396,
          sha256: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
        },
        {
          name: "tokenizer_config.json",
          size: 1_330,
          sha256: "a5c2e5a7b1a29a0702cd28c08a399b5ecc110c263009d17f7e3b415f25905fd8",
        },
        {
          name: "model.safetensors",
          size: 90_870_598,
          sha256: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        },
      ],
    },
    entailment: {
      repository: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
      license: "MIT",
      revision: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
      files: [
        {
          name: "config.json",
          size: 1_090,
          sha256: "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
        },
        {
          name: "tokenizer.json",
          size: 8_656_646,
          sha256: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
        },
        {
          name: "tokenizer_config.json",
          size: 1_284,
          sha256: "557b3d33d3f41b81ad769244e506549e98a1857d41dd58160aacd4d98d710b5a",
        },
        {
          name: "model.safetensors",
          size: 368_877_646,
          sha256: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        },
      ],
    },
  },
  multilingual: {
    reranker: {
      repository: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
      license: "Apache-2.0",
      revision: "1427fd652930e4ba29e8149678df786c240d8825",
      files: [
        { name: "config.json", size: 891, sha256: "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77" },
        {
          name: "tokenizer.json",
          size: 17_082_660,
          sha256: "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
        },
        {
          name: "tokenizer_config.json",
          size: 435,
          sha256: "e7fbfbfa6347b4e414c1cee50d142e2c2f9a895dad68b068ae83a8b564c3837e",
        },
        {
          name: "model.safetensors",
          size: 470_592_698,
          sha256: "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
        },
      ],
    },
    entailment: {
      repository: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
      license: "MIT",
      revision: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
      files: [
        {
          name: "config.json",
          size: 1_093,
          sha256: "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
        },
        {
          name: "tokenizer.json",
          size: 16_316_151,
          sha256: "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
        },
        {
          name: "tokenizer_config.json",
          size: 467,
          sha256: "25e9f84c6b43da7bff43a0aee8eeee2c8a39d246823d8464b9275ef704eab42f",
        },
        {
          name: "model.safetensors",
          size: 557_652_046,
          sha256: "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
        },
      ],
    },
  },
};

export const formatSetupCommand = (group: LanguageGroup): string =>
  group === "english" ? "dossier setup" : "dossier setup --multilingual";
