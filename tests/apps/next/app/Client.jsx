"use client";
export { default } from "../../Sell.jsx";
