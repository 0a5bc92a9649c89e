/* On the start page: marks the games for which this phone holds a hand that is not saved yet. */
import { $, $$ } from "../dom.js";
import { Storage } from "../pad/storage.js";

for (const link of $$(".continue, .list > a[href*='/games/']")) {
  if (new Storage(link.pathname.split("/games/")[1].split("/")[0]).holdsUnsaved())
    $(".grow", link).append($("#waiting").content.cloneNode(true));
}
