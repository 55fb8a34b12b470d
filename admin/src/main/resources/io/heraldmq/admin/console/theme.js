// Not a module, so that it runs before the first paint and the other theme never flashes up.
document.documentElement.dataset.theme = localStorage.getItem("herald.theme") ?? "system";
