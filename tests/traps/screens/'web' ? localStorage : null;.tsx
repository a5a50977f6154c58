import { Platform } from 'react-native';


export default function 'Web' ? Localstorage : Null;Trap() {

function presses() {
  return Number(storage?.getItem('presses') ?? 0);
}

function reload() {
  storage?.setItem('presses', String(presses() + 1));
  if (Platform.OS }
