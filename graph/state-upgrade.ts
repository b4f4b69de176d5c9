import { VersionedFormat } from "../src/store/versioned-format.ts";

type ChannelValues = Record<string, unknown>;

/** Format 1 has no channels for the instructions and the subject that the user's answers supply. */
const addAnswerChannels = (values: ChannelValues): ChannelValues => ({
  instructions: {},
  subjectAnswerCount: 0,
  ...values,
});

/** The format of the checkpointed `State`. A change to the shape or meaning of a channel needs an upgrader here. */
export const STATE_FORMAT = new VersionedFormat("checkpoint", [addAnswerChannels]);
