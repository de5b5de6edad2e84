// Signing in with a key, and signing out.

import * as api from './api.js';
import { $, show } from './dom.js';

export const isReadOnly = () => 'readOnly' in document.body.dataset;

// checkAccess reports whether this tab may look at the service.
export async function checkAccess() {
  const { allowed, read_only: readOnly } = await api.access();
  document.body.toggleAttribute('data-read-only', Boolean(readOnly));
  $('#sign-out').hidden = !allowed || !api.hasKey();
  return allowed;
}

export function askForKey() {
  if (api.hasKey()) show($('#unlock .error'), 'The service did not accept that key.');
  api.forgetKey();
  $('#sign-out').hidden = true;
  $('#unlock').elements.key.focus();
}

export function onSignIn(signedIn) {
  $('#unlock').addEventListener('submit', (event) => {
    event.preventDefault();
    api.setKey(event.target.elements.key.value.trim());
    event.target.reset();
    show($('#unlock .error'));
    signedIn();
  });
}

// Loading the page again leaves nothing of what it showed, or of whom it searched for.
$('#sign-out').addEventListener('click', () => {
  api.forgetKey();
  history.replaceState(null, '', location.pathname);
  location.reload();
});
