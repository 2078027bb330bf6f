import { load } from "aislewise";
import Sell from "../../Sell.jsx";

export default function Page() {
  return (
    <main data-on-the-server={typeof load}>
      <Sell />
    </main>
  );
}
