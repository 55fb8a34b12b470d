import { consumerList } from "../parts/clients.js";
import { fromApi } from "../parts/list.js";
import { heading } from "../parts/widgets.js";

export default function consumers(page) {
  page.show("Consumers", heading("Consumers"), consumerList(page, fromApi("/consumers")));
}
