import { producerList } from "../parts/clients.js";
import { fromApi } from "../parts/list.js";
import { heading } from "../parts/widgets.js";

export default function producers(page) {
  page.show("Producers", heading("Producers"), producerList(page, fromApi("/producers")));
}
