import { load } from "aislewise";
import Sell from "./Client.jsx";

export default function Page() {
  return (
    <main data-on-the-server={typeof load}>
      <Sell />
    </main>
  );
}
