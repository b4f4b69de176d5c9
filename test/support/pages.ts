// The facts are fictional, so that no model can answer from its training data.
const createPage = (slug, title, ...paragraphs) => ({
  url: `https://coast.example/${slug}`,
  title,
  text: paragraphs.join("\n\n"),
});

export const PAGES = [
  createPage(
    "lighthouse",
    "Varnholm Lighthouse",
    "Varnholm Lighthouse stands on the northern tip of Varnholm island. The tower is 47 metres tall and was first lit on 3 May 1871. It was designed by the Skerry Works company, which had built four other lights along the same coast.",
    "The lamp burned paraffin until 1923, when an electric lamp replaced it. The light was automated in 1978, and the last keeper left the island that autumn. Its beam can be seen from ships that are 22 miles out at sea.",
    "About 18,400 visitors climb the lighthouse every year. A small museum in the old boathouse shows the original lens, and a ferry from the mainland calls twice a day throughout the summer season.",
  ),
  createPage(
    "skerry-works",
    "Skerry Works",
    "Skerry Works was an engineering company founded in the port of Aldmouth in 1842. The company employed 600 people at its peak and closed after a fire destroyed its foundry.",
  ),
  createPage(
    "tern-ship",
    "Tern (ship)",
    "The Tern was a survey ship launched in 1904. The ship charted the reefs around the coast for thirty years before it was sold for scrap.",
  ),
  createPage(
    "tern-bird",
    "Tern (bird)",
    "The tern is a slender seabird with a forked tail. The bird nests in colonies on shingle beaches and dives for small fish.",
  ),
  createPage(
    "jam",
    "Plum jam",
    "Plum jam is boiled with sugar until it sets, and keeps for a year in sealed jars in a cool cupboard.",
  ),
];

export const QUESTION = "How tall is Varnholm Lighthouse?";
export const BROAD_QUESTION = "Give an overview of Varnholm Lighthouse";
export const BROAD_PLAN =
  "PLAN:\n1. Tower | Varnholm tower design metres\n2. Lamp | Varnholm lamp paraffin electric\n3. Visitors | Varnholm visitors museum ferry";
export const ASK_USER_REPLY = "ASK_USER: Which tern do you mean?\n1. the ship\n2. the seabird";
