/** @jsxRuntime automatic */
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import Sell from "../Sell.jsx";

createRoot(document.getElementById("app")).render(
  <StrictMode>
    <Sell />
  </StrictMode>,
);
