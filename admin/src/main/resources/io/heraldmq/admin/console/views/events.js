import { eventFeed } from "../parts/event-feed.js";
import { heading } from "../parts/widgets.js";

export default function events(page) {
  page.show("Events", heading("Events"), eventFeed(page));
}
